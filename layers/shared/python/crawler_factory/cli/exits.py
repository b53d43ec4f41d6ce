"""The exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    """Done, but a sitemap was not read whole, or a budget paused the walk."""
