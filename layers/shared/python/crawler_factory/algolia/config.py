"""The complete Crawler API configuration of one crawler."""

from crawler_factory.algolia.config_model import (
    ConfigAction,
    CrawlerConfig,
    PublishingCheck,
    RecordExtractor,
    SafetyChecks,
)
from crawler_factory.algolia.entry_points import EntryPoints
from crawler_factory.algolia.index_settings import settings_for
from crawler_factory.algolia.loss_limit import most_lost_percent
from crawler_factory.algolia.targets import Target
from crawler_factory.algolia.wanted import Wanted
from crawler_factory.blueprint import Action, Blueprint, globs_of
from crawler_factory.core.model import Model
from crawler_factory.crawl import CrawlFacts
from crawler_factory.urls import FILE_TYPES, Pattern

APP_ID_PLACEHOLDER = "YOUR_APP_ID"
MAX_PATTERNS = 100
MAX_URLS = 15_000_000
ROOM_TO_GROW = 3
ONE_CRAWLER = "(all)"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Crawler(Model):
    name: str
    config: CrawlerConfig
    key: str
    """Stays the same when the category or its index is renamed."""
    category: str
    layout: str
    url_count: int
    sample_urls: list[str]
    tested_here: bool
    synonyms: dict[str, list[list[str]]] = {}
    """By index."""

    def as_wanted(self) -> Wanted:
        return Wanted(
            self.key, self.name, self.category, self.config.as_json(), self.synonyms, self.url_count
        )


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
    facts: CrawlFacts,
    stands_alone: bool = True,
) -> CrawlerConfig:
    category = target.category
    groups = {group.id: group for group in category.groups}
    hoisted = _safe_as_exclusions(entry_points.actions, entry_points.hubs)
    if len(globs_of(hoisted)) + len(entry_points.keep_out) > MAX_PATTERNS or not stands_alone:
        hoisted = []
    languages, actions = [target.language] if target.language else blueprint.languages, []
    for place, action in enumerate(entry_points.actions, 1):
        excluded = globs_of(pattern for pattern in action.excluded if pattern not in hoisted)
        actions.append(
            ConfigAction(
                name=f"{category.content_type}-{place}",
                index_name=target.name,
                paths_to_match=action.globs + [f"!{glob}" for glob in excluded],
                selectors_to_match=[action.selector] if action.selector else None,
                file_types_to_match=sorted(set(FILE_TYPES.values())) if action.has_documents else None,
                record_extractor=RecordExtractor(source=facts.extractor_of(groups[action.group]).source),
            )
        )
    publishing = PublishingCheck(max_lost_records_percentage=most_lost_percent(target.url_count))
    return CrawlerConfig(
        app_id=app_id,
        rate_limit=rate,
        start_urls=entry_points.start_urls,
        sitemaps=entry_points.sitemaps,
        extra_urls=entry_points.extra_urls,
        discovery_patterns=globs_of(entry_points.hubs),
        exclusion_patterns=globs_of(hoisted) + entry_points.keep_out[:MAX_PATTERNS],
        ignore_query_params=entry_points.ignored_parameters,
        ignore_canonical_to=any(group.misleading_canonicals for group in category.groups),
        render_java_script=category.client_rendered
        or bool(entry_points.hubs and blueprint.home_client_rendered),
        max_urls=MAX_URLS if blueprint.paused else min(MAX_URLS, 1000 + ROOM_TO_GROW * blueprint.url_count),
        actions=actions,
        initial_index_settings={target.name: settings_for(category, languages, facts)},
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


def as_one(crawlers: list[Crawler], name: str) -> Crawler:
    """One crawler that fills all the indices, and so reads each page once."""
    configs = [crawler.config for crawler in crawlers]
    lists = ("start_urls", "sitemaps", "extra_urls", "discovery_patterns", "exclusion_patterns")
    united: dict[str, object] = {
        key: list(dict.fromkeys(each for config in configs for each in getattr(config, key))) for key in lists
    }
    actions = [action for config in configs for action in config.actions]
    united |= {
        "rate_limit": sum(config.rate_limit for config in configs),
        "ignore_canonical_to": any(config.ignore_canonical_to for config in configs),
        "render_java_script": any(config.render_java_script for config in configs),
        "actions": [
            each.model_copy(update={"name": f"{each.name}-{place}"}) for place, each in enumerate(actions, 1)
        ],
        "initial_index_settings": {
            index: settings for config in configs for index, settings in config.initial_index_settings.items()
        },
        "safety_checks": configs[-1].safety_checks,
    }
    return Crawler(
        name=name,
        config=configs[0].model_copy(update=united),
        key=ONE_CRAWLER,
        category=", ".join(dict.fromkeys(crawler.category for crawler in crawlers)),
        layout=crawlers[0].layout,
        url_count=sum(crawler.url_count for crawler in crawlers),
        sample_urls=[url for crawler in crawlers for url in crawler.sample_urls[:1]],
        tested_here=any(crawler.tested_here for crawler in crawlers),
        synonyms={index: sets for crawler in crawlers for index, sets in crawler.synonyms.items()},
    )
