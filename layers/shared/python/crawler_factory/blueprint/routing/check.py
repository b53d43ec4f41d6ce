"""Checks with the real picomatch that the globs Algolia gets send each URL where our routes do."""

from collections.abc import Sequence

from crawler_factory.blueprint.category import Route
from crawler_factory.blueprint.model import Blueprint
from crawler_factory.blueprint.routing.actions import Action, actions_of
from crawler_factory.blueprint.routing.globs import globs_of
from crawler_factory.blueprint.routing.router import Router
from crawler_factory.core.gap import Gap
from crawler_factory.sandbox import match_globs
from crawler_factory.urls import is_document


def check_globs(blueprint: Blueprint) -> list[Gap]:
    urls = [url for _, group in blueprint.owners().values() for url in group.samples + group.unread]
    return [Gap(kind="patterns", url=url) for url in misrouted(blueprint.routes, urls)]


def misrouted(routes: Sequence[Route], urls: Sequence[str]) -> list[str]:
    router, actions = Router(routes), actions_of(routes)
    return [
        url
        for url, taking in zip(urls, _actions_taking(actions, urls), strict=True)
        if sorted(
            (action.group, action.selector or "")
            for action in taking
            if action.has_documents == is_document(url)
        )
        != sorted((route.group, route.selector or "") for route in router.choices(url))
    ]


def _actions_taking(actions: list[Action], urls: Sequence[str]) -> list[list[Action]]:
    wanted = [set(action.globs) for action in actions]
    unwanted = [set(globs_of(action.excluded)) for action in actions]
    globs = sorted(set().union(*wanted, *unwanted))
    matched = ({globs[index] for index in indexes} for indexes in match_globs(globs, urls))
    return [
        [
            action
            for action, yes, no in zip(actions, wanted, unwanted, strict=True)
            if hits & yes and not hits & no
        ]
        for hits in matched
    ]
