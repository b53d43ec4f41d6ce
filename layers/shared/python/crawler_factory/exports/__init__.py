"""A crawl as files for other tools: JSON Lines, Parquet, WARC and Markdown."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .json_lines import write_json_lines
    from .markdown import chunks_of, write_markdown
    from .parquet import write_parquet
    from .sink import Folder, Sink, Zip
    from .source import Source
    from .summary import ExportSummary, Written
    from .warc import write_warc
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "ExportSummary",
    "Folder",
    "Sink",
    "Source",
    "Written",
    "Zip",
    "chunks_of",
    "write_json_lines",
    "write_markdown",
    "write_parquet",
    "write_warc",
]
