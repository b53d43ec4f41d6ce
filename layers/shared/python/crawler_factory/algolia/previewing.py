"""Everything that a build would do, worked out with no account and no request."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from pydantic.alias_generators import to_snake

from crawler_factory.algolia.attempts import last_start
from crawler_factory.algolia.build_settings import BuildOptions, BuildSettings, build_settings_for
from crawler_factory.algolia.config import (
    APP_ID_PLACEHOLDER,
    MAX_PATTERNS,
    Crawler,
    as_one,
    config_of,
    schedule_text,
)
from crawler_factory.algolia.entry_points import EntryPointFinder, EntryPoints
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.forecast import CrawlForecast, Forecast
from crawler_factory.algolia.ledger import Ledger, MadeCrawler, MadeForSite
from crawler_factory.algolia.pattern_check import check_exclusions, check_patterns
from crawler_factory.algolia.site_checks import check_category, check_site
from crawler_factory.algolia.targets import Target, targets_of
from crawler_factory.algolia.write_checks import check_any_write
from crawler_factory.blueprint import Blueprint, Category, Router, latest_blueprint
from crawler_factory.core.model import Model
from crawler_factory.core.session import DEFAULT_RATE, Session
from crawler_factory.crawl import CrawlFacts
from crawler_factory.discovery import index_name
from crawler_factory.extract import attribute_in
from crawler_factory.job import Job

MAX_ACTIONS = 30
SAMPLE_URLS = 5


class IndexView(Model):
    """What a search box needs to know of an index."""

    name: str
    label: str
    content_type: str
    layout: str
    facets: list[str]

    @classmethod
    def of(cls, name: str, category: Category, settings: dict[str, Any]) -> IndexView:
        facets = [attribute_in(entry) for entry in settings.get("attributesForFaceting", [])]
        return cls(
            name=name,
            label=category.name,
            content_type=category.content_type,
            layout=category.layout,
            facets=facets,
        )


class Preview(Model):
    blueprint_version: int
    crawlers: list[Crawler]
    indices: list[IndexView]
    findings: list[BuildFinding]
    forecast: Forecast
    settings: BuildSettings

    @property
    def blocked(self) -> bool:
        return any(finding.level == "blocker" for finding in self.findings)


class _Planned(NamedTuple):
    target: Target
    entry_points: EntryPoints
    crawler: Crawler
    forecast: CrawlForecast


def preview(
    job: Job,
    options: BuildOptions | None = None,
    *,
    app_id: str = APP_ID_PLACEHOLDER,
    made: MadeForSite | None = None,
) -> Preview:
    settings, blueprint = build_settings_for(job, options), latest_blueprint(job.store)
    finder = EntryPointFinder(job, blueprint)
    planned = list(_planned(job, blueprint, finder, app_id, settings))
    forecast = _forecast(planned, finder, settings)
    own = _as_built(job, app_id, planned, made)
    crawlers = _scheduled(job, planned, forecast, own, keeps_schedules=not (options and options.schedule))
    findings = list(check_any_write(job, blueprint))
    for target, _, crawler, _ in planned:
        findings += [*check_exclusions(crawler), *check_category(job, target.category, crawler)]
    findings += [
        *(finding for crawler in crawlers for finding in _past_limits(crawler)),
        *forecast.findings(),
        *check_site(job, blueprint, finder, crawlers),
        *check_patterns(job, blueprint),
    ]
    findings.sort(key=lambda finding: ("blocker", "warning", "fixed").index(finding.level))
    indices = [
        IndexView.of(target.name, target.category, crawler.config.initial_index_settings[target.name])
        for target, _, crawler, _ in planned
    ]
    return Preview(
        blueprint_version=blueprint.version,
        crawlers=crawlers,
        indices=indices,
        findings=findings,
        forecast=forecast,
        settings=settings,
    )


def wanted_crawlers(job: Job, blueprint: Blueprint, app_id: str) -> list[Crawler]:
    """What a build that names no schedule would send, without the checks."""
    settings, finder = build_settings_for(job), EntryPointFinder(job, blueprint)
    planned = list(_planned(job, blueprint, finder, app_id, settings))
    return _scheduled(
        job, planned, _forecast(planned, finder, settings), _as_built(job, app_id, planned, None)
    )


def _planned(
    job: Job, blueprint: Blueprint, finder: EntryPointFinder, app_id: str, settings: BuildSettings
) -> Iterator[_Planned]:
    targets, facts = targets_of(job, blueprint), CrawlFacts.of(job.store)
    for target, rate in zip(targets, _shares_of_rate(job.session, targets), strict=True):
        entry_points, router, groups = finder.of(target), Router(target.routes), target.category.groups
        known = [page.url for group in groups for page in group.trial.pages]
        known += [url for group in groups for url in group.test_urls]
        crawler = Crawler(
            name=target.name,
            config=config_of(
                target,
                blueprint,
                entry_points,
                app_id=app_id,
                rate=rate,
                facts=facts,
                stands_alone=not settings.one_crawler,
            ),
            key=target.key,
            category=target.category.name,
            layout=target.category.layout,
            url_count=target.url_count,
            sample_urls=[url for url in dict.fromkeys(known) if target.takes(router, url)][:SAMPLE_URLS],
            synonyms={target.name: target.category.search.synonyms},
            tested_here=any(group.trial.pages for group in groups),
        )
        visited = finder.fetched_for([(target, entry_points)])
        forecast = CrawlForecast.of(
            crawler, target.category, visited, partial(facts.records_a_page, blueprint)
        )
        yield _Planned(target, entry_points, crawler, forecast)


def _forecast(planned: list[_Planned], finder: EntryPointFinder, settings: BuildSettings) -> Forecast:
    forecast = Forecast(
        plan=settings.plan,
        schedule=settings.schedule or "weekly",
        crawls=[each.forecast for each in planned],
        one_crawler=settings.one_crawler,
        fetched_by_one=finder.fetched_for([each[:2] for each in planned]),
    )
    forecast.schedule = settings.schedule or forecast.schedule_that_fits()
    return forecast


def _scheduled(
    job: Job,
    planned: list[_Planned],
    forecast: Forecast,
    own: dict[str, MadeCrawler],
    *,
    keeps_schedules: bool = True,
) -> list[Crawler]:
    crawlers = [each.crawler for each in planned]
    if forecast.one_crawler and crawlers:
        crawlers = [as_one(crawlers, index_name(job.session.scope[0], "all"))]
    for place, crawler in enumerate(crawlers):
        made = own.get(crawler.key)
        crawler.config.schedule = (made.own_schedule if made and keeps_schedules else None) or schedule_text(
            forecast.schedule, place
        )
        for name, value in made.own_settings.items() if made else ():
            setattr(crawler.config, to_snake(name), value)
    return crawlers


def _as_built(
    job: Job, app_id: str, planned: list[_Planned], made: MadeForSite | None
) -> dict[str, MadeCrawler]:
    """By key. A dry run names no application, so it goes by the one last built in."""
    if app_id == APP_ID_PLACEHOLDER and (start := last_start(job)):
        app_id = start.app_id
    made = made or Ledger(job.ports, job.store.ref.tenant, app_id).site(job.session.scope[0].root)
    made.carry_on_under({each.target.key: each.target.name for each in planned})
    return made.crawlers


def _shares_of_rate(session: Session, targets: list[Target]) -> list[int]:
    """Each crawler gets one request a second, and what is left goes by size."""
    delay = session.preflight.crawl_delay if session.preflight else None
    spare = max(0, min(session.options.rate, DEFAULT_RATE, 1 / delay if delay else math.inf) - len(targets))
    return [1 + int(spare * target.url_count / sum(each.url_count for each in targets)) for target in targets]


def _past_limits(crawler: Crawler) -> list[BuildFinding]:
    actions = crawler.config.actions
    if len(actions) <= MAX_ACTIONS and all(len(action.paths_to_match) <= MAX_PATTERNS for action in actions):
        return []
    message = f"It needs more than Algolia's {MAX_ACTIONS} actions of {MAX_PATTERNS} patterns. Split it."
    return [BuildFinding(level="blocker", kind="limits", category=crawler.category, message=message)]
