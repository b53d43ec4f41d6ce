"""The routes as they stand once a person has chosen among the languages and versions, and left paths out."""

import re

from crawler_factory.blueprint.category import Route
from crawler_factory.blueprint.decisions import UNPREFIXED
from crawler_factory.blueprint.model import Blueprint
from crawler_factory.core.errors import UsageError
from crawler_factory.urls import (
    ANY,
    REST,
    Pattern,
    named,
    names_in,
    normalise,
    origin_of,
    segments_of,
    starting,
)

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
    return [*_routes_to_nobody(blueprint), *(_to_nobody(pattern) for pattern in unwanted), *routes]


def _routes_to_nobody(blueprint: Blueprint) -> list[Route]:
    """For the paths that a person has left out."""
    return [_to_nobody(pattern) for path in blueprint.left_out for pattern in patterns_under(blueprint, path)]


def patterns_under(blueprint: Blueprint, path: str) -> list[Pattern]:
    """Everything under a path, in every language. A * stands for one segment, or for the rest of one."""
    url = normalise(re.sub(r"/\*\*$", "", path.strip()), blueprint.site)
    if not url:
        raise UsageError(f"{path!r} is not a path.")
    origin = origin_of(url)
    steps = tuple(map(_step, segments_of(url, origin)))
    plain = Pattern(origin, (*steps, REST))
    if not blueprint.path_languages:
        return [plain]
    roots = [root for root in blueprint.roots if root.then(REST).contains(plain)]
    languages = named(*blueprint.path_languages)
    return [*(root.then(languages, *steps[len(root.steps) :], REST) for root in roots), plain]


def _step(segment: str) -> str:
    if "*" in segment[:-1]:
        raise UsageError(
            f"In a path, * may only end a segment, as in /blog/*/print or /draft-*. Not so {segment!r}."
        )
    if segment == ANY:
        return ANY
    return starting(segment[:-1]) if segment.endswith("*") else named(segment)


def _to_nobody(pattern: Pattern) -> Route:
    return Route(pattern=pattern, group=NOBODY, takes="both")


def _in_languages(route: Route, blueprint: Blueprint, languages: list[str]) -> Route | None:
    if route.takes == "documents":  # They lie in any folder, whatever their language.
        return route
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


def routes_after_leaving_out(blueprint: Blueprint) -> list[Route]:
    """In every language and version, whichever are chosen."""
    return [*_routes_to_nobody(blueprint), *blueprint.routes]
