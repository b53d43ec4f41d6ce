"""Absence needs proof: what a broken site could have caused counts when a later crawl still sees it."""

from datetime import UTC, datetime, timedelta
from functools import cached_property

from crawler_factory.fetching import Failure, FetchResult, visit
from crawler_factory.job import Job

PROOF_TAKES = timedelta(hours=1)
MASS_LOSS_SHARE, MASS_LOSS_PAGES = 0.5, 10


def is_proven(first_seen: datetime) -> bool:
    return datetime.now(UTC) - first_seen >= PROOF_TAKES


def is_mass_loss(fewer: int, of: int) -> bool:
    """Both are numbers of pages with records."""
    return fewer >= MASS_LOSS_PAGES and fewer > MASS_LOSS_SHARE * of


def is_closed(result: FetchResult) -> bool:
    return isinstance(result, Failure) and result.status in (401, 403)


class ClosedPages:
    """Tells a page that its owner has made private from one that a wall hides for now."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def is_private(self, closed_since: datetime | None) -> bool:
        # With credentials, it may be that ours have run out.
        if not closed_since or self._job.session.has_credentials:
            return False
        return is_proven(closed_since) and self._home_loads

    @cached_property
    def _home_loads(self) -> bool:
        return visit(self._job.fetcher, self._job.session.url, {}).page is not None
