"""A clue is one of a content type's signals, found on a page."""

from dataclasses import dataclass
from enum import StrEnum

from crawler_factory.content_types.signals import Signals

SignalsByType = dict[str, Signals]

# The built-in types that the layers themselves reason about.
ARTICLE, LISTING, MARKETING, UTILITY = "article", "listing", "marketing", "utility"


class Kind(StrEnum):
    """The kinds of clue. Each has its layer, and its weight in log-odds before any training."""

    layer: int
    prior: float

    def __new__(cls, value: str, layer: int, prior: float) -> "Kind":
        kind = str.__new__(cls, value)
        kind._value_, kind.layer, kind.prior = value, layer, prior
        return kind

    CMS_TYPE = "cms_type", 1, 4.5
    BODY_CLASS = "body_class", 1, 4.0
    GENERATOR = "generator", 1, 3.0
    SITEMAP = "sitemap", 2, 3.5
    URL_PATTERN = "url_pattern", 2, 3.0
    URL_NAME = "url_name", 2, 2.8
    URL_INDEX = "url_index", 2, 2.7
    URL_SECTION = "url_section", 2, 2.6
    SUBDOMAIN = "subdomain", 2, 2.4
    PAGE_SITEMAP = "page_sitemap", 2, 2.0
    URL_SUBSECTION = "url_subsection", 2, 1.5
    URL_WORD = "url_word", 2, 1.0
    JSON_LD = "json_ld", 3, 5.0
    JSON_LD_HINT = "json_ld_hint", 3, 1.0
    OPEN_GRAPH = "open_graph", 4, 2.2
    MICRODATA = "microdata", 5, 4.0
    MICRODATA_HINT = "microdata_hint", 5, 1.0
    BYLINE = "byline", 6, 1.0
    STUB = "stub", 7, 12.0
    TITLE_OPENER = "title_opener", 7, 3.6
    TITLE = "title", 7, 1.8
    SELECTOR = "selector", 7, 1.4
    PHRASE = "phrase", 7, 0.8


@dataclass(frozen=True)
class Clue:
    kind: Kind
    content_type: str
    because: str
