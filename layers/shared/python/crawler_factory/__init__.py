"""Type a domain; get a tested Algolia crawler and index for each kind of content on the site."""

lazy from crawler_factory.classify import classify_pages
lazy from crawler_factory.content import Page
lazy from crawler_factory.core.errors import CrawlerFactoryError
lazy from crawler_factory.core.verdict import Verdict
lazy from crawler_factory.extract import Extractor, learn_extractor

__all__ = ["CrawlerFactoryError", "Extractor", "Page", "Verdict", "classify_pages", "learn_extractor"]
