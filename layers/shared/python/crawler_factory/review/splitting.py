"""Makes a new category of the pages under a path."""

import re
from collections import Counter

from crawler_factory.algolia import estimated_counts
from crawler_factory.blueprint import (
    Blueprint,
    Category,
    Findings,
    Group,
    Route,
    Router,
    SplitMove,
    SplitPages,
    patterns_under,
)
from crawler_factory.discovery import TWINS, Inventory, SiteStructure
from crawler_factory.job import Job
from crawler_factory.review.trials import MOST_PAGES
from crawler_factory.urls import normalise

ENOUGH_TO_ESTIMATE = 20
MOST_COUNTED = 300_000
"""Up to this many URLs, every one is counted."""
UNREAD_KEPT = 40


def split_off_id(group_id: str, key: str) -> str:
    """The id for the part of a group that goes to the category `key`."""
    return f"{group_id}.{key}"


def split(job: Job, findings: Findings, blueprint: Blueprint, move: SplitMove) -> list[str]:
    """Changes `blueprint`, and returns what could not be done."""
    if not (source := blueprint.with_key(move.source)):
        return [f"There is no category {move.source} now to split {move.path} from."]
    routes = _divided_routes(blueprint, source, move)
    if move.key not in findings.splits:
        findings.splits[move.key] = _pages_on_each_side(job, source, routes, move)
    sides = findings.splits[move.key]
    moved: list[Group] = []
    for group in source.groups:
        id = split_off_id(group.id, move.key)
        if id in sides and sides[id].url_count:
            part = group.model_copy(deep=True, update={"id": id, **dict(sides[id])})
            part.url_count = min(group.url_count, part.url_count)
            group.url_count -= part.url_count
            group.samples, group.unread = sides[group.id].samples, sides[group.id].unread
            moved.append(part)
    if not moved:
        return [f"{source.name} has no pages under {move.path}."]
    if not (target := blueprint.with_key(move.key)):
        target = source.model_copy(update={"key": move.key, "groups": [], "selected": True})
        blueprint.categories.insert(blueprint.categories.index(source) + 1, target)
    target.groups += moved
    owners = blueprint.owners()
    blueprint.routes = [route for route in routes if route.group in owners]
    reached = {route.group for route in blueprint.routes}
    source.groups = [group for group in source.groups if group.url_count or group.id in reached]
    if not source.groups:
        blueprint.categories.remove(source)
    return []


def _divided_routes(blueprint: Blueprint, source: Category, move: SplitMove) -> list[Route]:
    own, under_path = {group.id for group in source.groups}, patterns_under(blueprint, move.path)
    routes = []
    for route in blueprint.routes:
        if route.group not in own:
            routes.append(route)
            continue
        shared = [both for pattern in under_path if (both := route.pattern.shared_with(pattern))]
        for pattern in shared:
            update = {"pattern": pattern, "group": split_off_id(route.group, move.key)}
            routes.append(route.model_copy(update=update))
        if route.pattern not in shared:  # Some of its URLs stay.
            routes.append(route)
    return routes


def _pages_on_each_side(
    job: Job, source: Category, routes: list[Route], move: SplitMove
) -> dict[str, SplitPages]:
    moved_ids = {split_off_id(group.id, move.key) for group in source.groups}
    counts, known = _count_moved_pages(job, routes, moved_ids, move.path)
    router, sides = Router(routes), {}
    for group in source.groups:
        urls = list(dict.fromkeys(group.samples + group.unread + known))
        for id in (group.id, split_off_id(group.id, move.key)):
            own = [url for url in urls if router.group_among(url, [id])]
            samples = [url for url in own if url in group.samples] or own[:MOST_PAGES]
            sides[id] = SplitPages(url_count=counts[id], samples=samples, unread=own[-UNREAD_KEPT:])
    return sides


def _count_moved_pages(
    job: Job, routes: list[Route], moved_ids: set[str], path: str
) -> tuple[Counter[str], list[str]]:
    """The moved groups' counts, and URLs of every group. A huge site's common ones are estimated."""
    router, clusters = Router(routes), SiteStructure.of(job).census.clusters
    known = [url for cluster in clusters for url in cluster.sample]
    seen = [url for url in known if router.group_among(url, moved_ids)]
    inventory = Inventory.of(job)
    if len(seen) >= ENOUGH_TO_ESTIMATE and inventory.url_count > MOST_COUNTED:
        return estimated_counts(job, routes), known
    longest_name = max(re.split(r"[/*]", normalise(path, job.session.url) or "")[3:], key=len)
    counts, found = Counter[str](), list[str]()
    for family, text in inventory.texts():
        if family == TWINS or longest_name.encode() not in text:
            continue
        for url in text.decode().split():
            if longest_name in url and (route := router.by_address(url, family)) and route.group in moved_ids:
                counts[route.group] += 1
                found.append(url)
    return counts, known + found[:UNREAD_KEPT]
