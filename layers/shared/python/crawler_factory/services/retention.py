"""Frees the room that old sessions take. Blueprints, inventories and the audit trail are never removed."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crawler_factory.algolia import last_build, last_push
from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.crawl import LISTINGS, Run, crawl_state
from crawler_factory.job import FOR_EVER, Job, Ports
from crawler_factory.pipeline import CRAWL
from crawler_factory.services.drift.record import last_comparison
from crawler_factory.storage import newest_first, repairs_in_force

BULKY = ("parts", "pages", "copies")
"""The URLs as each shard found them, the saved pages, and the copies kept for conditional requests."""
BULKY_IN_A_ROUND = ("fetched", "judged", "summaries", "samples", "groups")
"""The samples' excerpts, and the trials that the blueprint has its own copy of."""
SPARE_SECONDS = 60


def outlived(ports: Ports, tenant: str, days: float, cache: Path | None = None) -> Iterator[Job]:
    """Old sessions that a later one replaced or that came to nothing, and that nobody edited or sent to
    Algolia.
    """
    before, finished = datetime.now(UTC) - timedelta(days=days), set[object]()
    for session in newest_first(ports.table, tenant):
        is_spent = session.status in ("failed", "cancelled") and not session.blueprint_version
        if session.status in ("ready", "mapped"):
            # A re-discovery, or a folder's copy, replaces only its like and never the session that it is of.
            kind = session.url, session.options.job, bool(session.earlier), session.from_folder
            is_spent = kind in finished and session.blueprint_version <= 1
            finished.add(kind)
        if is_spent and (session.finished_at or session.created_at) < before:
            job = Job(ports, tenant, session.id)
            # It may have been crawled since it was pruned, or pruned by a version that removed less.
            if session.emptied and not (any(_bulky_blobs(job)) or _search_indexes(job, cache)):
                continue
            if not (
                last_build(job)
                or last_push(job)
                or CRAWL.lock(job).is_taken
                or (session.earlier and session.id in _relied_on(job.sibling(session.earlier[-1])))
            ):
                yield job


def _relied_on(job: Job) -> Iterator[str]:
    """The re-discoveries whose repairs were approved, or still can be."""
    yield from (repair.fresh_session for repair in repairs_in_force(job.store))
    if comparison := last_comparison(job):
        yield comparison.fresh_session


def prune(job: Job, deadline: Deadline = NEVER, cache: Path | None = None) -> None:
    """What the deadline leaves undone makes the session outlived still. So does a crawl that is at work."""
    lock = CRAWL.lock(job, min(FOR_EVER, deadline.at - time.time() + SPARE_SECONDS))
    if lock.take():
        try:
            _empty(job, deadline, cache)
        finally:
            lock.release()


def _empty(job: Job, deadline: Deadline, cache: Path | None) -> None:
    if not job.session.pruned:
        # Marked first, so that a walk is never taken further with some of its parts gone.
        job.update(job.session.stage, pruned=True)
        if not job.session.pruned:
            return
        job.audit("deleted", "Its shards, saved pages, crawls and credentials")
    elif job.session.emptied:
        job.update(emptied=False)
        job.audit("deleted", "The site's text that it still held")
    job.forget_credentials()
    for name in _bulky_blobs(job):
        if deadline.passed:
            return
        job.store.delete(name)
    for file in _search_indexes(job, cache):
        file.unlink(missing_ok=True)
    job.update(emptied=True)


def _bulky_blobs(job: Job) -> Iterator[str]:
    runs = (Run(number=number) for number in range(1, crawl_state(job.store).number + 1))
    folders = [*BULKY, LISTINGS, "checks", *(folder for run in runs for folder in run.folders)]
    for number in range(1, job.session.round + 1):
        folders += [f"round-{number}/{folder}" for folder in BULKY_IN_A_ROUND]
    for number in range(1, job.session.round + 1):
        if job.store.read(profile := f"round-{number}/profile.json", 0, 1):
            yield profile
    for folder in folders:
        # From the end, so that what a deadline leaves of a crawl has no holes.
        for name in reversed(job.store.names(folder)):
            yield f"{folder}/{name}"


def _search_indexes(job: Job, cache: Path | None) -> list[Path]:
    return list((cache / job.store.ref.tenant).glob(f"{job.session.id}-*")) if cache else []
