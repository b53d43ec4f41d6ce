"""Begins a crawl, or takes up the one that was cut short. The stages in `pipeline` then do it."""

from datetime import UTC, datetime, timedelta

from crawler_factory.blueprint import Blueprint, blueprint_numbered, latest_blueprint
from crawler_factory.crawl.listing import Listing, latest_listing
from crawler_factory.crawl.saved import CrawlState, crawl_state, update_state
from crawler_factory.discovery import Inventory
from crawler_factory.job import Job

SAVED_PAGES_SERVE = timedelta(days=1)


def begin_crawl(job: Job, limit: int | None = None, *, from_saved: bool | None = None) -> CrawlState:
    """With no word on `from_saved`, recent pages are used if an extractor has been edited since."""
    blueprint = latest_blueprint(job.store)
    Inventory.of(job)  # Says why, if there is none.
    while True:
        last, base = crawl_state(job.store), latest_listing(job.store)
        if can_resume(job, last, limit, from_saved):
            update_state(job.store, last, error=None)
            return crawl_state(job.store)
        if from_saved is None:
            from_saved = base is not None and _follows_an_edit(job, base, blueprint)
        following = CrawlState(
            number=last.number + 1,
            blueprint_version=blueprint.version,
            limit=limit,
            finished=False,
            earlier=last.runs,
            stage="plan-crawl",
            base=base.number if base else None,
            from_saved=from_saved and base is not None,
            started_at=datetime.now(UTC),
            doubted_since=last.doubted_since,
        )
        if update_state(job.store, last, **dict(following)):
            return following


def can_resume(job: Job, last: CrawlState, limit: int | None, from_saved: bool | None) -> bool:
    is_the_same = (last.blueprint_version, last.limit) == (job.store.session().blueprint_version, limit)
    is_whole = not job.session.pruned  # Pruning may have taken its batches.
    return is_the_same and is_whole and last.stage is not None and from_saved in (None, last.from_saved)


def site_as_of(job: Job) -> str:
    return f"{job.session.round} {job.session.pages_from}"


def _follows_an_edit(job: Job, base: Listing, blueprint: Blueprint) -> bool:
    is_recent = base.fetched_at and datetime.now(UTC) - base.fetched_at < SAVED_PAGES_SERVE
    if not is_recent or base.site_as_of != site_as_of(job) or base.blueprint_version == blueprint.version:
        return False
    before = blueprint_numbered(job.store, base.blueprint_version).owners()
    return any(
        id in before and before[id][1].extractor != group.extractor
        for id, (_, group) in blueprint.owners().items()
    )
