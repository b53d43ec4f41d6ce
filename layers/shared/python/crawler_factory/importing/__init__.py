"""Reads a crawler that was made elsewhere, and compares it with ours."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .comparing import (
        CrawlerComparison,
        compare_crawlers,
        last_crawler_comparison,
        save_crawler_comparison,
    )
    from .folder import files_of_crawler, read_crawler, read_crawler_file, read_live_crawler
    from .imported import CRAWLER_FILE, Imported
else:
    __getattr__ = lazy_exports(__name__)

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
