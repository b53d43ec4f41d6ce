"""The exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    """Done, but with pages missed: to a sitemap, a time budget, an outage or a runaway extractor."""
