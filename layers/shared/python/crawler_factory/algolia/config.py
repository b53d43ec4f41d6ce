"""The complete Crawler API configuration for each selected category of a blueprint."""

import math
import re
from typing import Any

from crawler_factory.addresses.normalise import TRACKING_PARAMETERS
from crawler_factory.blueprint import Blueprint, Category
from crawler_factory.extract import index_settings
from crawler_factory.merge.families import UNLISTED
from crawler_factory.models.base import Model
from crawler_factory.models.pattern import REST, Pattern, named, segments_of
from crawler_factory.models.session import DEFAULT_RATE, Session
from crawler_factory.routing.actions import Action, actions_of
from crawler_factory.routing.globs import escape, globs_of

APP_ID_PLACEHOLDER = "YOUR_APP_ID"
MAX_PATTERNS = 100
MAX_URLS = 15_000_000
ROOM_TO_GROW = 3
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Crawler(Model):
    name: str
    config: dict[str, Any]


def crawlers_of(blueprint: Blueprint, session: Session, app_id: str = APP_ID_PLACEHOLDER) -> list[Crawler]:
    selected = [category for category in blueprint.categories if category.selected]
    actions = actions_of(blueprint.routes)
    return [
        Crawler(
            name=category.index_name,
            config={"appId": app_id, "indexPrefix": ""}
            | _pace(session, place, len(selected))
            | _reach(blueprint, session, category, actions),
        )
        for place, category in enumerate(selected)
    ]


def _pace(session: Session, place: int, crawlers: int) -> dict[str, Any]:
    """The crawlers of one site share its rate, and start on different days."""
    delay = session.preflight.crawl_delay if session.preflight else None
    rate = min(session.options.rate, DEFAULT_RATE, 1 / delay if delay else math.inf)
    day, hour = WEEKDAYS[place % 7], 2 + place // 7 * 5 % 22
    return {"rateLimit": max(1, int(rate / crawlers)), "schedule": f"at {hour:02}:10 on {day}"}


def _reach(
    blueprint: Blueprint, session: Session, category: Category, all_actions: list[Action]
) -> dict[str, Any]:
    groups = {group.id: group for group in category.groups}
    actions = [action for action in all_actions if action.group in groups]
    families = {family for group in category.groups for family in group.families}
    follows_links = UNLISTED in families
    hubs = _hubs(blueprint, session, all_actions) if follows_links else []
    # Exclusions are the surer way to leave URLs out, but they also keep the crawler from reading their links.
    own = [pattern for action in actions for pattern in action.patterns]
    exclusions = [
        pattern
        for action in actions
        for pattern in action.excluded
        if all(
            pattern in other.excluded or not any(map(pattern.overlaps, other.patterns)) for other in actions
        )
        and not any(map(pattern.overlaps, hubs))
        and pattern not in own
    ]
    traps = sorted(
        {_trap_glob(gap.pattern) for gap in blueprint.gaps if gap.pattern and gap.kind == "endless"}
    )
    views = sorted({gap.pattern for gap in blueprint.gaps if gap.pattern and gap.kind == "view"})
    starts = [
        session.home or blueprint.site,
        *(url for group in category.groups for url in group.samples[:3]),
    ]
    settings = [index_settings(group.extractor) for group in category.groups]
    return {
        "startUrls": list(dict.fromkeys(starts)) if follows_links else [],
        "sitemaps": sorted({url for family in families for url in blueprint.sitemaps.get(family, [])}),
        "discoveryPatterns": globs_of(hubs),
        "exclusionPatterns": (globs_of(exclusions) + traps)[:MAX_PATTERNS],
        "ignoreQueryParams": [*TRACKING_PARAMETERS, *views],
        "ignoreCanonicalTo": any(group.misleading_canonicals for group in category.groups),
        "renderJavaScript": category.client_rendered or (follows_links and blueprint.home_client_rendered),
        "maxUrls": min(
            MAX_URLS, 1000 + ROOM_TO_GROW * (blueprint.url_count if follows_links else category.url_count)
        ),
        "actions": [
            {
                "name": f"{category.content_type}-{place}",
                "indexName": category.index_name,
                "pathsToMatch": globs_of(action.patterns)
                + [f"!{glob}" for glob in globs_of(p for p in action.excluded if p not in exclusions)],
                **({"selectorsToMatch": [action.selector]} if action.selector else {}),
                "recordExtractor": {"__type": "function", "source": groups[action.group].extractor.source},
            }
            for place, action in enumerate(actions, 1)
        ],
        "initialIndexSettings": {category.index_name: _united(settings)},
        "safetyChecks": {"beforeIndexPublishing": {"maxLostRecordsPercentage": 30}},
    }


def _hubs(blueprint: Blueprint, session: Session, actions: list[Action]) -> list[Pattern]:
    """The pages to read for their links: the listings if sitemaps do most of the work, or else all."""
    roots = [
        Pattern(area.origin, tuple(map(named, segments_of(area.root, area.origin)))) for area in session.scope
    ]
    if (blueprint.coverage.sitemap_share or 0) < 0.7:
        return [root.then(REST) for root in roots]
    listings = {
        group.id for category, group in blueprint.owners().values() if category.content_type == "listing"
    }
    return roots + [pattern for action in actions if action.group in listings for pattern in action.patterns]


def _trap_glob(outline: str) -> str:
    """In an outline's path a lone star stands for a number, and must not catch the words beside it."""
    path, mark, query = outline.partition("?")
    pieces = re.split(r"(\*+)", path)
    glob = "".join({"*": "+([0-9a-f-])", "**": "**"}.get(piece, escape(piece)) for piece in pieces)
    # The outline has its parameters in order of name. A real URL may have them in any.
    names = [pair.partition("=")[0] for pair in query.split("&")]
    if len(names) > 1:
        query = "&".join("*" for _ in names)
    return glob + escape(mark) + "*".join(map(escape, query.split("*")))


def _united(settings: list[dict[str, Any]]) -> dict[str, Any]:
    """Groups share an index, but one may have a field that another lacks."""
    united: dict[str, Any] = {}
    for key in dict.fromkeys(key for each in settings for key in each):
        values = [each[key] for each in settings if key in each]
        lists = sorted((value for value in values if isinstance(value, list)), key=len, reverse=True)
        united[key] = list(dict.fromkeys(item for value in lists for item in value)) if lists else values[0]
    return united
