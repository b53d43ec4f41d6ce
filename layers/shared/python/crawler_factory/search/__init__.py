"""Searches a crawl as Algolia would, by keywords or by meaning too."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .asking import search_as_asked
    from .cache import engine_of
    from .criteria import ATTRIBUTE_SIZE
    from .engine import Engine, Found, Query
    from .filters import Filters
    from .hits import Citation, Results, snippet_of, spans_in, title_of
    from .live import LiveSearch
    from .searching import WITHOUT_LINK_TEXT, best_pages, search, uses_link_text
    from .tables import Definition, write_indices
    from .terms import Term
    from .words import placed_words, words_of
else:
    __getattr__ = lazy_exports(__name__)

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
