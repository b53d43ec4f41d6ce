"""How a content type is recognised. docs/classification.md has an example."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, field_validator
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawler_factory.core.model import Model


def _split(value: object) -> object:
    return value.split(",") if isinstance(value, str) else value


def _fold(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(" ".join(term.lower().split()) for term in terms) - {""}


Terms = Annotated[frozenset[str], BeforeValidator(_split), AfterValidator(_fold)]
"""A list, or one string with commas. Case does not matter."""


class Signals(Model):
    generators: Terms = frozenset()
    """Software that makes little else, by its name in generators.toml."""
    body_classes: Terms = frozenset()
    """Classes that a CMS puts on `<html>` or `<body>`."""
    url_sections: Terms = frozenset()
    """Folders that hold such pages. The folder's own page is a listing, unless it is in `url_names`."""
    url_names: Terms = frozenset()
    """The last part of the path, or the words that it starts or ends with."""
    url_patterns: tuple[re.Pattern[str], ...] = ()
    """Searched for in the lower-case path and query."""
    subdomains: Terms = frozenset()
    cms_names: Terms = frozenset()
    """What a CMS calls the type in a sitemap's name or a body class, if not one of `url_sections`."""
    schema_types: Terms = frozenset()
    """schema.org types that say what the page is."""
    schema_hints: Terms = frozenset()
    """schema.org types that other kinds of page often carry too."""
    og_types: Terms = frozenset()
    title_words: Terms = frozenset()
    title_openers: Terms = frozenset()
    """The first word of a title of two or three words, such as a given name."""
    phrases: Terms = frozenset()
    """How headings, labels and buttons begin. Several together count for more."""
    section_words: Terms = frozenset()
    """What a site calls a section or a list of such pages: in menus, breadcrumbs, headings and folders."""
    own_words: Terms = frozenset()
    """What such a page is itself called: in its title, its address or a menu."""
    page_words: Terms = frozenset()
    """Words in the labels and the text of such a page."""
    selectors: tuple[str, ...] = ()
    """CSS selectors, tried on the page's main content."""

    @field_validator("selectors")
    @classmethod
    def _must_be_css(cls, selectors: tuple[str, ...]) -> tuple[str, ...]:
        for selector in selectors:
            try:
                LexborHTMLParser("").css(selector)
            except SelectolaxError:
                raise ValueError(f"{selector!r} is not a CSS selector") from None
        return selectors
