"""Searches a crawl as Algolia would, by keywords or by meaning too."""

lazy from .asking import search_as_asked
lazy from .cache import engine_of
lazy from .criteria import ATTRIBUTE_SIZE
lazy from .engine import Engine, Found, Query
lazy from .filters import Filters
lazy from .hits import Citation, Results, snippet_of, spans_in, title_of
lazy from .live import LiveSearch
lazy from .searching import WITHOUT_LINK_TEXT, best_pages, search, uses_link_text
lazy from .tables import Definition, write_indices
lazy from .terms import Term
lazy from .words import placed_words, words_of

__all__ = [
    "ATTRIBUTE_SIZE",
    "WITHOUT_LINK_TEXT",
    "Citation",
    "Definition",
    "Engine",
    "Filters",
    "Found",
    "LiveSearch",
    "Query",
    "Results",
    "Term",
    "best_pages",
    "engine_of",
    "placed_words",
    "search",
    "search_as_asked",
    "snippet_of",
    "spans_in",
    "title_of",
    "uses_link_text",
    "words_of",
    "write_indices",
]
