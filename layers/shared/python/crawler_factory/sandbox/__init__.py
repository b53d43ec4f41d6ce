"""Runs JavaScript as Algolia's crawler would: real Cheerio and picomatch, in V8, in a child process."""

lazy from .calls import match_globs, run_extractor, run_generated_extractor
lazy from .documents import UnreadableDocumentError, document_as_xhtml

__all__ = [
    "UnreadableDocumentError",
    "document_as_xhtml",
    "match_globs",
    "run_extractor",
    "run_generated_extractor",
]
