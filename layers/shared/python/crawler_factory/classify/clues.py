"""A clue is one of a content type's signals, found on a page."""

from dataclasses import dataclass
from enum import StrEnum

from crawler_factory.content import Signals
from crawler_factory.core.verdict import Layer

SignalsByType = dict[str, Signals]

# The built-in types that the layers themselves reason about.
ARTICLE, LISTING, MARKETING, UTILITY = "article", "listing", "marketing", "utility"


class Kind(StrEnum):
    """The kinds of clue. Each has its layer, and its weight in log-odds before any training."""

    layer: Layer
    prior: float

    def __new__(cls, value: str, layer: Layer, prior: float) -> Kind:
        kind = str.__new__(cls, value)
        kind._value_, kind.layer, kind.prior = value, layer, prior
        return kind

    CMS_TYPE = "cms_type", Layer.CMS, 4.5
    BODY_CLASS = "body_class", Layer.CMS, 4.0
    GENERATOR = "generator", Layer.CMS, 3.0
    SITEMAP = "sitemap", Layer.URL, 3.5
    URL_PATTERN = "url_pattern", Layer.URL, 3.0
    URL_NAME = "url_name", Layer.URL, 2.8
    URL_INDEX = "url_index", Layer.URL, 2.7
    URL_SECTION = "url_section", Layer.URL, 2.6
    SUBDOMAIN = "subdomain", Layer.URL, 2.4
    PAGE_SITEMAP = "page_sitemap", Layer.URL, 2.0
    URL_SUBSECTION = "url_subsection", Layer.URL, 1.5
    URL_WORD = "url_word", Layer.URL, 1.0
    JSON_LD = "json_ld", Layer.JSON_LD, 5.0
    JSON_LD_HINT = "json_ld_hint", Layer.JSON_LD, 1.0
    OPEN_GRAPH = "open_graph", Layer.OPEN_GRAPH, 2.2
    MICRODATA = "microdata", Layer.MICRODATA, 4.0
    MICRODATA_HINT = "microdata_hint", Layer.MICRODATA, 1.0
    BYLINE = "byline", Layer.BYLINE, 1.0
    STUB = "stub", Layer.STRUCTURE, 12.0
    TITLE_OPENER = "title_opener", Layer.STRUCTURE, 3.6
    TITLE = "title", Layer.STRUCTURE, 1.8
    SELECTOR = "selector", Layer.STRUCTURE, 1.4
    PHRASE = "phrase", Layer.STRUCTURE, 0.8


@dataclass(frozen=True)
class Clue:
    kind: Kind
    content_type: str
    because: str
