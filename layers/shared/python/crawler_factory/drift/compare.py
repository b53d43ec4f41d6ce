"""Compares a fresh discovery with a session's blueprint, and stores the result."""

from datetime import UTC, datetime

from crawler_factory.blueprint import Blueprint
from crawler_factory.drift.access import robots_changes, wall_changes
from crawler_factory.drift.crawlers import crawler_changes
from crawler_factory.drift.fields import field_changes
from crawler_factory.drift.outages import outages_since
from crawler_factory.drift.record import Change, Comparison, save_comparison
from crawler_factory.drift.repair import Repair
from crawler_factory.drift.sections import Tally, inventory_changes
from crawler_factory.drift.sitemaps import vanished_sitemaps
from crawler_factory.fetching.ladder import Level
from crawler_factory.job import Job
from crawler_factory.merge.inventory import Inventory
from crawler_factory.merge.outages import outages_of
from crawler_factory.models.gap import Gap, fold_gaps
from crawler_factory.state.blueprints import latest_blueprint
from crawler_factory.walk.looks import look_at
from crawler_factory.walk.outages import WHOLE_SITE, Outage
from crawler_factory.webhooks import EventType, Webhooks


def compare(job: Job, fresh: Job) -> Comparison:
    """`fresh` has run as far as it can: it is done, or has failed."""
    blueprint, walked = latest_blueprint(job.store), fresh.session.stage == "done"
    gaps = latest_blueprint(fresh.store).gaps if walked else []
    troubles, unchecked = crawler_changes(job)
    repair, lines = None, []
    with job.sibling(job.session.pages_from) as baseline:
        walls = list(wall_changes(baseline, fresh, latest_blueprint(baseline.store).gaps, gaps))
        changes = [*robots_changes(baseline, fresh), *walls]
        if walked:
            outages = outages_since(baseline, fresh, blueprint)
            unseen = fold_gaps(outage.as_gap() for outage in outages)
            unseen += vanished_sitemaps(job.sibling(job.session.inventory_from), fresh)
            gaps = [*unseen, *(gap for gap in gaps if gap.kind != "outage")]
        else:
            gaps = [_failure_of(fresh)]
        complete = walked and not (walls or Inventory.of(fresh).paused or any(map(_may_hide_pages, gaps)))
        if walked:
            roots = [area.root for area in job.session.scope]
            old, new = (Tally(each, blueprint, roots) for each in (baseline, fresh))
            is_itself = all(_was_there_before(outage, job, blueprint) for outage in outages)
            if is_itself:
                changes += inventory_changes(blueprint, old, new, complete=complete)
            changes += field_changes(baseline, fresh, blueprint, new, outages)
            if changes and is_itself:
                repair = Repair(fresh, blueprint, old, new, complete=complete)
                lines = repair.make(changes)
            changes += [
                Change(kind="unreachable", message=gap.reason, examples=[gap.url or job.session.url])
                for gap in unseen
                if gap.kind != "outage" or not is_itself
            ]
    comparison = Comparison(
        session=job.session.id,
        fresh_session=fresh.session.id,
        blueprint_version=blueprint.version,
        at=datetime.now(UTC),
        complete=complete,
        gaps=[*filter(_may_hide_pages, gaps), *unchecked],
        changes=changes + troubles,
        repair=lines,
        repaired=repair.blueprint if repair else None,
    )
    save_comparison(job, comparison)
    _announce(job, comparison, troubles)
    return comparison


def _failure_of(fresh: Job) -> Gap:
    kind = "blocked" if fresh.session.ladder_level >= Level.REFUSED else "outage"
    reason = f"The site could not be discovered. {fresh.session.error}"
    return Gap(kind=kind, reason=reason, url=fresh.session.url, incomplete=True)


def _was_there_before(outage: Outage, job: Job, blueprint: Blueprint) -> bool:
    """A section that has always been walled must not hold up the repair of the others for ever."""
    samples = [url for _, group in blueprint.owners().values() for url in group.samples]
    if WHOLE_SITE in outage.folders or not set(outage.urls).isdisjoint(samples):
        return False
    saved = job.pages.saved(outage.example.url)
    before = [earlier.example for earlier in outages_of(job)]
    if saved and (look := look_at(saved)):
        before.append(look)
    return any(map(outage.shows_in, before))


def _announce(job: Job, comparison: Comparison, troubles: list[Change]) -> None:
    webhooks = Webhooks(job.ports, job.store.ref.tenant)
    events: dict[EventType, list[Change]] = {"drift.found": comparison.changes, "crawler.failed": troubles}
    for event, changes in events.items():
        if changes:
            listed = [change.model_dump(include={"kind", "message"}) for change in changes]
            data = {"session": job.session.id, "site": job.session.url, "changes": listed}
            webhooks.announce(event, comparison.fresh_session, data)


def _may_hide_pages(gap: Gap) -> bool:
    """A page that is known to be gone hides nothing. One that failed may have led to others."""
    failed = gap.kind == "dead_page" and not any(status in gap.reason for status in ("404", "410"))
    return gap.incomplete or failed
