"""Examines a crawl's records for faults, mends them, and tests the search."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .examining import Examination, check_samples, examine
    from .markup import left_out
    from .mending import Mender, mend_extractors
    from .pages import Examined, crawled_pages, extracted, sampled_pages
    from .queries import OWN, Known, queries_of, read_queries
    from .search_test import asking_here, page_of, run_search_test
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "OWN",
    "Examination",
    "Examined",
    "Known",
    "Mender",
    "asking_here",
    "check_samples",
    "crawled_pages",
    "examine",
    "extracted",
    "left_out",
    "mend_extractors",
    "page_of",
    "queries_of",
    "read_queries",
    "run_search_test",
    "sampled_pages",
]
