"""Everything that a build would do, worked out with no account and no request."""

import math
from collections.abc import Iterator

from crawler_factory.algolia.attempts import last_start
from crawler_factory.algolia.build_settings import build_settings_for
from crawler_factory.algolia.config import APP_ID_PLACEHOLDER, MAX_PATTERNS, Crawler, config_of, schedule_text
from crawler_factory.algolia.entry_points import EntryPointFinder, EntryPoints
from crawler_factory.algolia.findings import Finding
from crawler_factory.algolia.forecast import CrawlForecast, Forecast
from crawler_factory.algolia.ledger import Ledger
from crawler_factory.algolia.pattern_check import check_exclusions, check_patterns
from crawler_factory.algolia.site_checks import check_category, check_site
from crawler_factory.algolia.targets import Target, targets_of
from crawler_factory.blueprint import Blueprint, Router, latest_blueprint
from crawler_factory.core.model import Model
from crawler_factory.core.session import DEFAULT_RATE, Session
from crawler_factory.crawl import Ranks
from crawler_factory.job import Job
from crawler_factory.urls import REST

MAX_ACTIONS = 30
SAMPLE_URLS = 5


class Preview(Model):
    blueprint_version: int
    crawlers: list[Crawler]
    findings: list[Finding]
    forecast: Forecast

    @property
    def blocked(self) -> bool:
        return any(finding.level == "blocker" for finding in self.findings)


def preview(
    job: Job, *, app_id: str = APP_ID_PLACEHOLDER, plan: str | None = None, schedule: str | None = None
) -> Preview:
    settings = build_settings_for(job, plan, schedule)
    blueprint = latest_blueprint(job.store)
    finder = EntryPointFinder(job, blueprint)
    crawlers, crawls, findings = [], [], _unready(job.session, blueprint)
    for target, entry_points, crawler in _planned(job, blueprint, finder, app_id, schedule):
        reads_everything = any(
            hub == root.then(REST) for hub in entry_points.hubs for root in blueprint.roots
        )
        crawlers.append(crawler)
        crawls.append(
            CrawlForecast.of(
                crawler, target.category, blueprint.url_count if reads_everything else target.url_count
            )
        )
        findings += [
            *_past_limits(crawler),
            *check_exclusions(crawler),
            *check_category(job, blueprint, target.category, crawler),
        ]
    forecast = Forecast(plan=settings.plan, schedule=settings.schedule, crawls=crawls)
    findings += [
        *forecast.findings(),
        *check_site(job, blueprint, finder, crawlers),
        *check_patterns(job, blueprint),
    ]
    findings.sort(key=lambda finding: ("blocker", "warning", "fixed").index(finding.level))
    return Preview(
        blueprint_version=blueprint.version, crawlers=crawlers, findings=findings, forecast=forecast
    )


def wanted_crawlers(job: Job, blueprint: Blueprint, app_id: str) -> list[Crawler]:
    """What a build that names no schedule would send, without the checks."""
    return [
        crawler for _, _, crawler in _planned(job, blueprint, EntryPointFinder(job, blueprint), app_id, None)
    ]


def _planned(
    job: Job, blueprint: Blueprint, finder: EntryPointFinder, app_id: str, schedule: str | None
) -> Iterator[tuple[Target, EntryPoints, Crawler]]:
    targets, ranks = targets_of(job, blueprint), Ranks.of(job.store)
    usual_schedule = build_settings_for(job, schedule=schedule).schedule
    own_schedules = {} if schedule else _own_schedules(job, app_id, targets)
    for place, (target, rate) in enumerate(zip(targets, _shares_of_rate(job.session, targets), strict=True)):
        entry_points, router, groups = finder.of(target), Router(target.routes), target.category.groups
        when = own_schedules.get(target.key) or schedule_text(usual_schedule, place)
        known = [page.url for group in groups for page in group.trial.pages]
        known += [url for group in groups for url in group.test_urls]
        crawler = Crawler(
            name=target.name,
            config=config_of(
                target, blueprint, entry_points, app_id=app_id, rate=rate, schedule=when, ranks=ranks
            ),
            key=target.key,
            category=target.category.name,
            layout=target.category.layout,
            url_count=target.url_count,
            sample_urls=[url for url in dict.fromkeys(known) if target.takes(router, url)][:SAMPLE_URLS],
            synonyms=target.category.search.synonyms,
            tested_here=any(group.trial.pages for group in groups),
        )
        yield target, entry_points, crawler


def _own_schedules(job: Job, app_id: str, targets: list[Target]) -> dict[str, str | None]:
    """By key. A dry run names no application, so it goes by the one last built in."""
    if app_id == APP_ID_PLACEHOLDER and (start := last_start(job)):
        app_id = start.app_id
    made = Ledger(job.ports, job.store.ref.tenant, app_id).site(job.session.scope[0].root)
    made.carry_on_under({target.key: target.name for target in targets})
    return {key: crawler.own_schedule for key, crawler in made.crawlers.items()}


def _shares_of_rate(session: Session, targets: list[Target]) -> list[int]:
    """Each crawler gets one request a second, and what is left goes by size."""
    delay = session.preflight.crawl_delay if session.preflight else None
    spare = max(0, min(session.options.rate, DEFAULT_RATE, 1 / delay if delay else math.inf) - len(targets))
    return [1 + int(spare * target.url_count / sum(each.url_count for each in targets)) for target in targets]


def _unready(session: Session, blueprint: Blueprint) -> list[Finding]:
    selected = [category for category in blueprint.categories if category.selected]
    if not selected:
        return [Finding(level="blocker", kind="nothing_selected", message="No category is selected.")]
    return [
        Finding(level="blocker", kind="unready", category=category.name, message=f"Not ready: {lack}.")
        for category in selected
        for lack in category.lacks(may_go_untested=session.transport == "none")
    ]


def _past_limits(crawler: Crawler) -> list[Finding]:
    actions = crawler.config.actions
    if len(actions) <= MAX_ACTIONS and all(len(action.paths_to_match) <= MAX_PATTERNS for action in actions):
        return []
    message = f"It needs more than Algolia's {MAX_ACTIONS} actions of {MAX_PATTERNS} patterns. Split it."
    return [Finding(level="blocker", kind="limits", category=crawler.category, message=message)]
