"""Finds the group of a URL: the first route that matches it."""

import re
from collections.abc import Container, Iterable, Sequence

from crawler_factory.blueprint.category import Route
from crawler_factory.urls import Pattern, is_document, is_readable_document
lazy from crawler_factory.content import Page


class _Matcher:
    def __init__(self, routes: Iterable[Route]) -> None:
        choices: dict[Pattern, list[Route]] = {}
        for route in routes:
            same = choices.setdefault(route.pattern, [])
            if not same or same[0].takes == route.takes:  # What is left out has no rival.
                same.append(route)
        self.choices = list(choices.values())
        self.match = re.compile("|".join(f"{pattern.regex}$()" for pattern in choices) or "(?!)").match


class Router:
    def __init__(self, routes: Sequence[Route]) -> None:
        self._pages = _Matcher(route for route in routes if route.takes != "documents")
        self._documents = _Matcher(route for route in routes if route.takes != "pages")

    def choices(self, url: str) -> list[Route]:
        """More than one where only the page itself can tell. The last is then the usual one."""
        matcher = self._pages
        if is_document(url):
            if not is_readable_document(url):
                return []
            matcher = self._documents
        found = matcher.match(url)
        return matcher.choices[found.lastindex - 1] if found and found.lastindex else []

    def group_among(self, url: str, groups: Container[str]) -> str | None:
        """The first of these groups that the URL may belong to."""
        return next((route.group for route in self.choices(url) if route.group in groups), None)

    def by_address(self, url: str, family: str) -> Route | None:
        choices = self.choices(url)
        return _for_family(choices, family) if choices else None

    def groups_of(self, urls: list[str], family: str) -> list[str | None]:
        """As `by_address`, but several times quicker, and a document is taken for a page."""
        groups = {place: _for_family(same, family).group for place, same in enumerate(self._pages.choices, 1)}
        return [found and groups[found.lastindex] for found in map(self._pages.match, urls)]  # type: ignore[index]

    def by_page(self, page: Page) -> Route | None:
        """As Algolia decides: by the address after redirects, then by `selectorsToMatch`."""
        for route in self.choices(page.url):
            if not route.selector:
                return route
            is_wanted = not route.selector.startswith("!")
            if bool(page.tree.css_first(route.selector.removeprefix("!"))) == is_wanted:
                return route
        return None


def _for_family(choices: list[Route], family: str) -> Route:
    return next((route for route in choices if family in route.families), choices[-1])
