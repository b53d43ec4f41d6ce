"""Makes the moves of pages between categories: merges, splits, and what an import rearranged."""

from crawler_factory.blueprint import (
    Blueprint,
    Category,
    Findings,
    ImportedMove,
    MergeMove,
    Move,
    Route,
    Router,
    SplitMove,
)
from crawler_factory.job import Job
from crawler_factory.review.splitting import split


def make_move(job: Job, findings: Findings, blueprint: Blueprint, move: Move) -> list[str]:
    """Changes `blueprint`, and returns what could not be done."""
    match move:
        case MergeMove():
            return _merge(blueprint, move)
        case SplitMove():
            return split(job, findings, blueprint, move)
        case ImportedMove():
            _rearrange(blueprint, move)
            return []


def with_routes_added(routes: list[Route], added: list[Route]) -> list[Route]:
    """Each goes before the first route that would take its pages, but after narrower ones."""
    merged = list(routes)
    for route in added:
        rivals = (
            place
            for place, other in enumerate(merged)
            if other.overlaps(route) and not route.pattern.contains(other.pattern)
        )
        merged.insert(next(rivals, len(merged)), route)
    return merged


def _merge(blueprint: Blueprint, move: MergeMove) -> list[str]:
    source, target = blueprint.with_key(move.source), blueprint.with_key(move.into)
    if source and not target:
        return [f"{source.name} cannot be merged, as there is no category {move.into} now."]
    if source and target:
        target.groups = sorted(target.groups + source.groups, key=lambda group: -group.url_count)
        blueprint.categories.remove(source)
    return []


def _rearrange(blueprint: Blueprint, move: ImportedMove) -> None:
    owners = blueprint.owners()
    groups = {group.id: group.model_copy(deep=True) for group in move.new_groups}
    groups |= {id: group for id, (_, group) in owners.items()}
    for id, key in move.homes.items():
        if not (group := groups.get(id)):
            continue
        if id in owners:
            owners[id][0].groups.remove(group)
        elif parent := groups.get(id.rpartition(".")[0]):  # It was split from that one.
            parent.url_count = max(0, parent.url_count - group.url_count)
        if not (home := blueprint.with_key(key)):
            # The decisions give it its names.
            kind = group.extractor.content_type
            home = Category(key=key, name=key, content_type=kind, index_name=key, selected=True, groups=[])
            blueprint.categories.append(home)
        home.groups.append(group)
    if move.routes_before != move.routes_after:
        _reroute(blueprint, move)
    blueprint.categories = [category for category in blueprint.categories if category.groups]


def _reroute(blueprint: Blueprint, move: ImportedMove) -> None:
    routes = move.routes_after
    if blueprint.routes != move.routes_before:  # More has been found since, which must stay.
        added = [route for route in move.routes_after if route not in move.routes_before]
        removed = [route for route in move.routes_before if route not in move.routes_after]
        replaced = {(route.place, route.selector) for route in added + removed}
        kept = [route for route in blueprint.routes if (route.place, route.selector) not in replaced]
        routes = with_routes_added(kept, added)
    owners = blueprint.owners()
    blueprint.routes = [route for route in routes if route.group in owners]
    router, reached = Router(blueprint.routes), {route.group for route in blueprint.routes}
    for category in blueprint.categories:
        category.groups = [group for group in category.groups if group.id in reached]
        for group in category.groups:
            group.samples = [url for url in group.samples if router.group_among(url, [group.id])]
            group.unread = [url for url in group.unread if router.group_among(url, [group.id])]
