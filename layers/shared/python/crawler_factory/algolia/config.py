"""The complete Crawler API configuration of one crawler."""

from typing import Any

from crawler_factory.algolia.config_model import (
    ConfigAction,
    CrawlerConfig,
    PublishingCheck,
    RecordExtractor,
    SafetyChecks,
)
from crawler_factory.algolia.entry_points import EntryPoints
from crawler_factory.algolia.targets import Target
from crawler_factory.blueprint import Action, Blueprint, globs_of
from crawler_factory.core.model import Model
from crawler_factory.crawl import Ranks
from crawler_factory.extract import index_settings, with_own_settings
from crawler_factory.urls import FILE_TYPES, TRACKING_PARAMETERS, Pattern

APP_ID_PLACEHOLDER = "YOUR_APP_ID"
MAX_PATTERNS = 100
MAX_URLS = 15_000_000
ROOM_TO_GROW = 3
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Crawler(Model):
    name: str
    """Its index's too."""
    config: CrawlerConfig
    key: str
    """Stays the same when the category or its index is renamed."""
    category: str
    layout: str
    url_count: int
    sample_urls: list[str]
    tested_here: bool
    synonyms: list[list[str]] = []


def schedule_text(schedule: str, place: int) -> str | None:
    """In Later.js's words. The crawlers of one site start at different times, and never at midnight."""
    if schedule == "daily":
        return f"every 1 day at {1 + place * 2 % 11}:{10 + place % 50:02} {'pm' if place // 6 % 2 else 'am'}"
    at = f"at {1 + (1 + place // 7 * 5) % 22:02}:{10 + place // 7 % 50:02}"
    if schedule == "monthly":
        return f"{at} on the {4 + place * 2 % 17}th day of the month"
    return f"{at} on {WEEKDAYS[place % 7]}" if schedule == "weekly" else None


def config_of(
    target: Target,
    blueprint: Blueprint,
    entry_points: EntryPoints,
    *,
    app_id: str,
    rate: int,
    schedule: str | None,
    ranks: Ranks,
) -> CrawlerConfig:
    category = target.category
    groups = {group.id: group for group in category.groups}
    hoisted = _safe_as_exclusions(entry_points.actions, entry_points.hubs)
    if len(globs_of(hoisted)) + len(entry_points.keep_out) > MAX_PATTERNS:
        hoisted = []
    views = sorted({gap.pattern for gap in blueprint.gaps if gap.pattern and gap.kind == "view"})
    actions = []
    for place, action in enumerate(entry_points.actions, 1):
        excluded = globs_of(pattern for pattern in action.excluded if pattern not in hoisted)
        actions.append(
            ConfigAction(
                name=f"{category.content_type}-{place}",
                index_name=target.name,
                paths_to_match=action.globs + [f"!{glob}" for glob in excluded],
                selectors_to_match=[action.selector] if action.selector else None,
                file_types_to_match=sorted(set(FILE_TYPES.values())) if action.has_documents else None,
                record_extractor=RecordExtractor(source=ranks.extractor_of(groups[action.group]).source),
            )
        )
    # Tripping this blocks the crawler until someone notices, and a small index halves with one page.
    publishing = PublishingCheck(max_lost_records_percentage=30 if target.url_count > 20 else 80)
    return CrawlerConfig(
        app_id=app_id,
        rate_limit=rate,
        schedule=schedule,
        start_urls=entry_points.start_urls,
        sitemaps=entry_points.sitemaps,
        extra_urls=entry_points.extra_urls,
        discovery_patterns=globs_of(entry_points.hubs),
        exclusion_patterns=globs_of(hoisted) + entry_points.keep_out[:MAX_PATTERNS],
        ignore_query_params=[*TRACKING_PARAMETERS, *views],
        ignore_canonical_to=any(group.misleading_canonicals for group in category.groups),
        render_java_script=category.client_rendered
        or bool(entry_points.hubs and blueprint.home_client_rendered),
        max_urls=MAX_URLS if blueprint.paused else min(MAX_URLS, 1000 + ROOM_TO_GROW * blueprint.url_count),
        actions=actions,
        initial_index_settings={target.name: _settings_of(target, blueprint, ranks)},
        safety_checks=SafetyChecks(before_index_publishing=publishing),
    )


def _safe_as_exclusions(actions: list[Action], hubs: list[Pattern]) -> list[Pattern]:
    """Exclusions are surer than `!` patterns, but hold for all actions and keep links from being read."""
    return [
        pattern
        for action in actions
        for pattern in action.excluded
        if all(
            pattern in other.excluded or not any(map(pattern.overlaps, other.patterns)) for other in actions
        )
        and not any(map(pattern.overlaps, hubs))
    ]


def _settings_of(target: Target, blueprint: Blueprint, ranks: Ranks) -> dict[str, Any]:
    languages = [target.language] if target.language else blueprint.languages
    learnt = [
        index_settings(
            ranks.extractor_of(group),
            languages,
            {field.name for field in group.trial.fields if field.fill_rate},
        )
        for group in target.category.groups
    ]
    return with_own_settings(_united(learnt), target.category.search)


def _united(settings: list[dict[str, Any]]) -> dict[str, Any]:
    """Groups share an index, but one may have a field that another lacks."""
    united: dict[str, Any] = {}
    for key in dict.fromkeys(key for each in settings for key in each):
        values = [each[key] for each in settings if key in each]
        lists = sorted((value for value in values if isinstance(value, list)), key=len, reverse=True)
        united[key] = list(dict.fromkeys(item for value in lists for item in value)) if lists else values[0]
    return united
