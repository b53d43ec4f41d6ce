"""Compares a fresh discovery with a session's blueprint, and stores the result."""

from datetime import UTC, datetime

from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.gap_wording import GapKind
from crawler_factory.core.wording import counted
from crawler_factory.discovery import WHOLE_SITE, Inventory, Outage, fingerprint_of, outages_of
from crawler_factory.fetching import Level
from crawler_factory.job import Job
from crawler_factory.pipeline import EventType, Webhooks
from crawler_factory.services.drift.access import robots_changes, wall_changes
from crawler_factory.services.drift.crawlers import crawler_changes
from crawler_factory.services.drift.fields import check_changes, field_changes
from crawler_factory.services.drift.outages import outages_since
from crawler_factory.services.drift.record import Change, Comparison, save_comparison
from crawler_factory.services.drift.repair import Repair
from crawler_factory.services.drift.sections import Tally, inventory_changes, new_documents
from crawler_factory.services.drift.sitemaps import vanished_sitemaps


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
        complete = walked and not (
            walls or Inventory.of(fresh).paused or any(gap.may_hide_pages for gap in gaps)
        )
        if walked:
            roots = [area.root for area in job.session.scope]
            old, new = (Tally(each, blueprint, roots) for each in (baseline, fresh))
            is_itself = all(_was_there_before(outage, job, blueprint) for outage in outages)
            if is_itself:
                changes += inventory_changes(blueprint, old, new, complete=complete)
                if documents := new_documents(blueprint, latest_blueprint(fresh.store)):
                    message = f"No crawler takes the site's {counted(documents.url_count, 'document')}."
                    changes.append(
                        Change(
                            kind="unmatched",
                            message=message,
                            after=documents.url_count,
                            examples=documents.groups[0].samples,
                        )
                    )
            changes += field_changes(baseline, fresh, blueprint, new, outages)
            changes += check_changes(baseline, fresh, blueprint, new, outages, changes)
            if changes and is_itself:
                repair = Repair(baseline, fresh, blueprint, old, new, complete=complete)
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
        gaps=[*(gap for gap in gaps if gap.may_hide_pages), *unchecked],
        changes=changes + troubles,
        repair=lines,
        repaired=repair.blueprint if repair else None,
    )
    save_comparison(job, comparison)
    _announce(job, comparison, troubles)
    return comparison


def _failure_of(fresh: Job) -> Gap:
    kind: GapKind = "blocked" if fresh.session.ladder_level >= Level.REFUSED else "outage"
    return Gap(
        kind=kind,
        case="undiscovered",
        detail=fresh.session.error or "",
        url=fresh.session.url,
        incomplete=True,
    )


def _was_there_before(outage: Outage, job: Job, blueprint: Blueprint) -> bool:
    """A section that has always been walled must not hold up the repair of the others for ever."""
    samples = [url for _, group in blueprint.owners().values() for url in group.samples]
    if WHOLE_SITE in outage.folders or not set(outage.urls).isdisjoint(samples):
        return False
    saved = job.pages.saved(outage.example.url)
    before = [earlier.example for earlier in outages_of(job)]
    if saved and (fingerprint := fingerprint_of(saved)):
        before.append(fingerprint)
    return any(map(outage.shows_in, before))


def _announce(job: Job, comparison: Comparison, troubles: list[Change]) -> None:
    webhooks = Webhooks(job.ports, job.store.ref.tenant)
    events: dict[EventType, list[Change]] = {"drift.found": comparison.changes, "crawler.failed": troubles}
    for event, changes in events.items():
        if changes:
            listed = [change.model_dump(include={"kind", "message"}) for change in changes]
            data = {"session": job.session.id, "site": job.session.url, "changes": listed}
            webhooks.announce(event, comparison.fresh_session, data)
