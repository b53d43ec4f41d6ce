"""A crawl's pages are removed when a later one finishes, or by `prune`. Whoever reads them must notice."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler_factory.core.errors import Advice, ConflictError, StorageError
from crawler_factory.crawl import Listing, crawl_state
from crawler_factory.job import Job


@contextmanager
def unreplaced(job: Job, listing: Listing) -> Iterator[None]:
    """Refuses what was made of that crawl, unless the crawl was whole to the end."""
    try:
        yield
    except KeyError, StorageError:  # What a batch that is half removed gives.
        _must_stand(job, listing)
        raise
    _must_stand(job, listing)


def _must_stand(job: Job, listing: Listing) -> None:
    """Both signs come before any page is removed."""
    if listing.number not in {run.number for run in crawl_state(job.store).runs}:
        raise ConflictError("A later crawl has replaced this one meanwhile.", Advice("Try again."))
    if not Listing.numbered(job.store, listing.number):
        raise ConflictError("The session was pruned meanwhile, and its crawls with it.")
