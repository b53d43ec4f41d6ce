"""Moves a session to the browser's function, at whatever stage it first meets a wall or an empty shell."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler_factory.fetching import BrowserIsElsewhere
from crawler_factory.job import Job

HANDOVERS = "handovers"


@contextmanager
def until_a_browser_is_needed(job: Job) -> Iterator[None]:
    """The step is left unfinished, so whoever has the session next does it again."""
    try:
        yield
    except BrowserIsElsewhere:
        job.store.count(HANDOVERS, 1)


def is_handed_over(job: Job) -> bool:
    return job.store.count(HANDOVERS) > 0
