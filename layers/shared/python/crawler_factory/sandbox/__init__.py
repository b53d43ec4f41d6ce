"""Runs JavaScript as Algolia's crawler would: real Cheerio and picomatch, in V8, in a child process."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .calls import match_globs, run_extractor, run_generated_extractor
    from .documents import UnreadableDocumentError, document_as_xhtml
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "UnreadableDocumentError",
    "document_as_xhtml",
    "match_globs",
    "run_extractor",
    "run_generated_extractor",
]
