"""The health of the crawlers that a session built."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from crawler_factory.algolia import (
    SCHEDULE_HOURS,
    BuiltCrawler,
    Ledger,
    NoAccountError,
    RunControl,
    account_of,
    build_settings_for,
    last_build,
)
from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.gap import Gap
from crawler_factory.crawl import CrawlFacts
from crawler_factory.job import Job
from crawler_factory.services.drift.record import Change

MISSED_CRAWLS = 2
SHORT_SHARE = 0.5


def crawler_changes(job: Job) -> tuple[list[Change], list[Gap]]:
    changes: list[Change] = []
    if not (built := last_build(job)):
        return [], []
    try:
        account = account_of(job.ports, job.store.ref.tenant)
    except NoAccountError:
        return [], [Gap(kind="crawler", case="no_account")]
    gaps, usual_schedule = [], build_settings_for(job).schedule or "monthly"
    made = Ledger(job.ports, job.store.ref.tenant, built.app_id).site(job.session.scope[0].root)
    on_own_schedule = {each.id for each in made.crawlers.values() if each.own_schedule}
    blueprint, facts = latest_blueprint(job.store), CrawlFacts.of(job.store)
    with RunControl(job.ports, job.store.ref.tenant, account) as control:
        for crawler in built.crawlers:
            # A schedule in Algolia's words is not read, so it is allowed the longest of ours.
            hours = SCHEDULE_HOURS["monthly" if crawler.id in on_own_schedule else usual_schedule]
            expected = expected_pages(crawler, blueprint, facts)
            try:
                changes += _troubles(control, crawler, built.built_at, hours, expected)
            except CrawlerFactoryError as error:
                gaps.append(Gap(kind="crawler", case="failed", about=crawler.name, detail=str(error)))
    return changes, gaps


def expected_pages(crawler: BuiltCrawler, blueprint: Blueprint, facts: CrawlFacts) -> int:
    """Less the share that our own crawl found dead, or skipped."""
    owners, counted = blueprint.owners(), facts.counts
    own = [
        counted[id]
        for id, (category, _) in owners.items()
        if id in counted and category.name == crawler.category
    ]
    counts = own or list(counted.values())  # One crawler may fill every index.
    pages = sum(count.pages for count in counts)
    return round(
        crawler.url_count * (sum(count.pages_with_records for count in counts) / pages if pages else 1)
    )


def _troubles(
    control: RunControl, crawler: BuiltCrawler, built_at: datetime, hours: int | None, expected: int
) -> Iterator[Change]:
    status, name, category = control.status(crawler.id), crawler.name, crawler.category
    if status.state == "failed":
        yield Change(
            kind="crawler_blocked", message=f"{name} is blocked: {status.problem}", category=category
        )
        return
    since = status.last_ended or built_at
    if hours and datetime.now(UTC) - since > timedelta(hours=MISSED_CRAWLS * hours):
        message = f"{name} has finished no crawl since {since:%Y-%m-%d}."
        yield Change(kind="crawler_stale", message=message, category=category)
    if status.state == "done":
        done = sum(row.count for row in control.url_stats(crawler.id) if row.status == "done")
        if done < SHORT_SHARE * expected:
            message = f"{name} crawled {done:,} pages, of the {expected:,} forecast."
            yield Change(kind="crawl_short", message=message, category=category, before=expected, after=done)
