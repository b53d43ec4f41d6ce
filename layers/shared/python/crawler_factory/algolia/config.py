"""The complete Crawler API configuration of one crawler."""

from typing import Any

from crawler_factory.addresses.normalise import TRACKING_PARAMETERS
from crawler_factory.algolia.reach import Reach
from crawler_factory.algolia.targets import Target
from crawler_factory.blueprint import Blueprint
from crawler_factory.extract import index_settings
from crawler_factory.models.base import Model
from crawler_factory.models.pattern import Pattern
from crawler_factory.routing.actions import Action
from crawler_factory.routing.globs import globs_of

APP_ID_PLACEHOLDER = "YOUR_APP_ID"
MAX_PATTERNS = 100
MAX_URLS = 15_000_000
ROOM_TO_GROW = 3
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Crawler(Model):
    name: str
    """Its index's too."""
    config: dict[str, Any]
    key: str
    """Stays the same when the category or its index is renamed."""
    category: str
    layout: str
    url_count: int
    sample_urls: list[str]
    tested_here: bool


def schedule_text(schedule: str, place: int) -> str | None:
    """In Later.js's words. The crawlers of one site start at different times, and never at midnight."""
    if schedule == "daily":
        return f"every 1 day at {1 + place * 2 % 11}:{10 + place % 50:02} {'pm' if place // 6 % 2 else 'am'}"
    at = f"at {1 + (1 + place // 7 * 5) % 22:02}:{10 + place // 7 % 50:02}"
    if schedule == "monthly":
        return f"{at} on the {4 + place * 2 % 17}th day of the month"
    return f"{at} on {WEEKDAYS[place % 7]}" if schedule == "weekly" else None


def config_of(target: Target, blueprint: Blueprint, reach: Reach) -> dict[str, Any]:
    category = target.category
    groups = {group.id: group for group in category.groups}
    hoisted = _safe_as_exclusions(reach.actions, reach.hubs)
    if len(globs_of(hoisted)) + len(reach.keep_out) > MAX_PATTERNS:
        hoisted = []
    views = sorted({gap.pattern for gap in blueprint.gaps if gap.pattern and gap.kind == "view"})
    return {
        "indexPrefix": "",
        "startUrls": reach.start_urls,
        "sitemaps": reach.sitemaps,
        "extraUrls": reach.extra_urls,
        "discoveryPatterns": globs_of(reach.hubs),
        "exclusionPatterns": globs_of(hoisted) + reach.keep_out[:MAX_PATTERNS],
        "ignoreQueryParams": [*TRACKING_PARAMETERS, *views],
        "ignoreCanonicalTo": any(group.misleading_canonicals for group in category.groups),
        "renderJavaScript": category.client_rendered or bool(reach.hubs and blueprint.home_client_rendered),
        "maxUrls": MAX_URLS if blueprint.paused else min(MAX_URLS, 1000 + ROOM_TO_GROW * blueprint.url_count),
        "actions": [
            {
                "name": f"{category.content_type}-{place}",
                "indexName": target.name,
                "pathsToMatch": globs_of(action.patterns)
                + [f"!{glob}" for glob in globs_of(each for each in action.excluded if each not in hoisted)],
                **({"selectorsToMatch": [action.selector]} if action.selector else {}),
                "recordExtractor": {"__type": "function", "source": groups[action.group].extractor.source},
            }
            for place, action in enumerate(reach.actions, 1)
        ],
        "initialIndexSettings": {
            target.name: _united([index_settings(g.extractor) for g in category.groups])
        },
        # Tripping this blocks the crawler until someone notices, and a small index halves with one page.
        "safetyChecks": {
            "beforeIndexPublishing": {"maxLostRecordsPercentage": 30 if target.url_count > 20 else 80}
        },
    }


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


def _united(settings: list[dict[str, Any]]) -> dict[str, Any]:
    """Groups share an index, but one may have a field that another lacks."""
    united: dict[str, Any] = {}
    for key in dict.fromkeys(key for each in settings for key in each):
        values = [each[key] for each in settings if key in each]
        lists = sorted((value for value in values if isinstance(value, list)), key=len, reverse=True)
        united[key] = list(dict.fromkeys(item for value in lists for item in value)) if lists else values[0]
    return united
