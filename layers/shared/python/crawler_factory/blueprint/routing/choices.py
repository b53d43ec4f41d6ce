"""The routes as they stand once a person has chosen among the languages and versions."""

from crawler_factory.blueprint.category import Route
from crawler_factory.blueprint.decisions import UNPREFIXED
from crawler_factory.blueprint.model import Blueprint
from crawler_factory.urls import REST, Pattern, named, names_in

NOBODY = "(left out)"
"""The group of URLs that no crawler is to take."""


def chosen_routes(blueprint: Blueprint, only_language: str | None = None) -> list[Route]:
    choice = blueprint.choice
    unwanted = [
        folder.then(REST)
        for version, folders in blueprint.version_folders.items()
        for folder in folders
        if choice.versions and version not in choice.versions
    ]
    routes = blueprint.routes
    if languages := [only_language] if only_language else choice.languages:
        routes = [kept for route in routes if (kept := _in_languages(route, blueprint, languages))]
        others = [code for code in blueprint.path_languages if code not in languages]
        unwanted += [root.then(named(*others), REST) for root in blueprint.roots if others]
    return [*(Route(pattern=pattern, group=NOBODY) for pattern in unwanted), *routes]


def _in_languages(route: Route, blueprint: Blueprint, languages: list[str]) -> Route | None:
    origin, steps = route.pattern
    place = max(
        (len(root.steps) for root in blueprint.roots if root.then(REST).overlaps(route.pattern)), default=0
    )
    codes = names_in(steps[place]) if place < len(steps) else []
    if not codes or not set(codes) <= set(blueprint.path_languages):
        return route if UNPREFIXED in languages else None
    if not (kept := [code for code in codes if code in languages]):
        return None
    return route.model_copy(
        update={"pattern": Pattern(origin, (*steps[:place], named(*kept), *steps[place + 1 :]))}
    )
