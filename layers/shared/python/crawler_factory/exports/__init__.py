"""A crawl as files for other tools: JSON Lines, Parquet, WARC and Markdown."""

lazy from .json_lines import write_json_lines
lazy from .markdown import chunks_of, write_markdown
lazy from .parquet import write_parquet
lazy from .sink import Folder, Sink, Zip
lazy from .source import Source
lazy from .summary import ExportSummary, Written
lazy from .warc import write_warc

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
