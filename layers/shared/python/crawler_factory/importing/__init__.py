"""Reads a crawler that was made elsewhere, and compares it with ours."""

lazy from .comparing import (
    CrawlerComparison,
    compare_crawlers,
    last_crawler_comparison,
    save_crawler_comparison,
)
lazy from .folder import files_of_crawler, read_crawler, read_crawler_file, read_live_crawler
lazy from .imported import CRAWLER_FILE, Imported

__all__ = [
    "CRAWLER_FILE",
    "CrawlerComparison",
    "Imported",
    "compare_crawlers",
    "files_of_crawler",
    "last_crawler_comparison",
    "read_crawler",
    "read_crawler_file",
    "read_live_crawler",
    "save_crawler_comparison",
]
