"""Turns routes, where the first match wins, into Algolia's actions, which must not overlap."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crawler_factory.blueprint.category import Route
from crawler_factory.blueprint.routing.globs import globs_of, of_documents
from crawler_factory.urls import Pattern

MAX_PATHS = 100


@dataclass
class Action:
    """The URLs that match one of `patterns` and none of `excluded`, on pages that `selector` accepts."""

    group: str
    selector: str | None
    has_documents: bool = False
    patterns: list[Pattern] = field(default_factory=list)
    excluded: list[Pattern] = field(default_factory=list)

    @property
    def globs(self) -> list[str]:
        globs = globs_of(self.patterns)
        return list(map(of_documents, globs)) if self.has_documents else globs


def actions_of(routes: Sequence[Route]) -> list[Action]:
    actions: list[Action] = []
    placed: list[tuple[Route, Action]] = []
    for route in routes:
        # Routes with the very same pattern are told apart by their selectors.
        above = [
            (earlier.pattern, owner)
            for earlier, owner in placed
            if earlier.place != route.place and earlier.overlaps(route)
        ]
        for action in [*actions, Action(route.group, route.selector, route.takes == "documents")]:
            if (action.group, action.selector) != (route.group, route.selector):
                continue
            excluded = [
                pattern for pattern, owner in above if owner is not action and pattern not in action.excluded
            ]
            if _can_take(action, route.pattern, excluded):
                break
        if not action.patterns:
            actions.append(action)
        action.patterns.append(route.pattern)
        action.excluded += excluded
        placed.append((route, action))
    return actions


def _can_take(action: Action, pattern: Pattern, excluded: list[Pattern]) -> bool:
    """Not if what the new pattern must leave out would take URLs from those that the action has."""
    if any(new.overlaps(own) for new in excluded for own in action.patterns):
        return False
    if not action.patterns or len(action.patterns) + len(action.excluded) + len(excluded) < MAX_PATHS:
        return True
    return len(globs_of([*action.patterns, pattern])) + len(globs_of(action.excluded + excluded)) <= MAX_PATHS
