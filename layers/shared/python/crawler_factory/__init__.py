"""Type a domain; get a tested Algolia crawler and index for each kind of content on the site."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from crawler_factory.classify import classify_pages
    from crawler_factory.content import Page
    from crawler_factory.core.errors import CrawlerFactoryError
    from crawler_factory.core.verdict import Verdict
    from crawler_factory.extract import Extractor, learn_extractor
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["CrawlerFactoryError", "Extractor", "Page", "Verdict", "classify_pages", "learn_extractor"]
