"""Type a domain; get a tested Algolia crawler and index for each kind of content on the site."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawler_factory.cascade import classify_pages
    from crawler_factory.errors import CrawlerFactoryError
    from crawler_factory.extract import Extractor, learn_extractor
    from crawler_factory.models.verdict import Verdict
    from crawler_factory.pages.page import Page

__all__ = ["CrawlerFactoryError", "Extractor", "Page", "Verdict", "classify_pages", "learn_extractor"]

# Loaded on first use, so that `--help` and the walker Lambda do not pay for the classifier.
_HOMES = {
    "CrawlerFactoryError": "errors",
    "Extractor": "extract",
    "Page": "pages.page",
    "Verdict": "models.verdict",
    "classify_pages": "cascade",
    "learn_extractor": "extract",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
