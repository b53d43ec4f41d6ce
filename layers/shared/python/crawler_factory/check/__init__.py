"""Examines a crawl's records for faults, mends them, and tests the search."""

lazy from .examining import Examination, check_samples, examine
lazy from .markup import left_out
lazy from .mending import Mender, mend_extractors
lazy from .pages import Examined, crawled_pages, extracted, sampled_pages
lazy from .queries import OWN, Known, queries_of, read_queries
lazy from .search_test import asking_here, page_of, run_search_test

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
