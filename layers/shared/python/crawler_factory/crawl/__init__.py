"""Runs the extractors here, and searches the records."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .run import Crawl
    from .saved import Crawled, CrawlState, batch_names, pages_in
    from .searching import Hit, search
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["Crawl", "CrawlState", "Crawled", "Hit", "batch_names", "pages_in", "search"]
