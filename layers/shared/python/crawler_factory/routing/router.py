"""Finds the group of a URL: the first route that matches it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from crawler_factory.addresses.kinds import is_document
from crawler_factory.blueprint import Route
from crawler_factory.models.pattern import Pattern

if TYPE_CHECKING:
    from crawler_factory.pages.page import Page


class Router:
    def __init__(self, routes: Sequence[Route]) -> None:
        choices: dict[Pattern, list[Route]] = {}
        for route in routes:
            choices.setdefault(route.pattern, []).append(route)
        self._choices = list(choices.values())
        self._match = re.compile("|".join(f"{pattern.regex}$()" for pattern in choices) or "(?!)").match

    def choices(self, url: str) -> list[Route]:
        """More than one where only the page itself can tell. The last is then the usual one."""
        found = None if is_document(url) else self._match(url)
        return self._choices[found.lastindex - 1] if found and found.lastindex else []

    def by_address(self, url: str, family: str) -> Route | None:
        choices = self.choices(url)
        return (
            next((route for route in choices if family in route.families), choices[-1]) if choices else None
        )

    def by_page(self, page: "Page") -> Route | None:
        """As Algolia decides: by the address after redirects, then by `selectorsToMatch`."""
        for route in self.choices(page.url):
            selector = route.selector
            if not selector or bool(page.tree.css_first(selector.removeprefix("!"))) != selector.startswith(
                "!"
            ):
                return route
        return None
