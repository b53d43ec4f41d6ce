"""Which pages a crawl takes, and which extractor each gets."""

import math
from collections.abc import Iterable, Iterator

from crawler_factory.blueprint import Blueprint, Category, Group, Router, chosen_routes
from crawler_factory.content import Page


class Selection:
    def __init__(self, blueprint: Blueprint) -> None:
        self._router = Router(chosen_routes(blueprint))
        self._categories = [category for category in blueprint.categories if category.selected]
        self.owners = {id: owner for id, owner in blueprint.owners().items() if owner[0].selected}

    def groups_of(self, url: str) -> list[str]:
        """More than one where only the page itself can tell."""
        return [route.group for route in self._router.choices(url) if route.group in self.owners]

    def owner_of(self, page: Page) -> tuple[Category, Group] | None:
        route = self._router.by_page(page)
        return self.owners.get(route.group) if route else None

    def first(self, limit: int, urls: Iterable[str]) -> Iterator[str]:
        """Each category gets an equal share of a limited crawl, or all that it has if that is less."""
        room, taken = self._quotas(limit), set[str]()
        for url in urls:
            keys = (self.owners[group][0].key for group in self.groups_of(url))
            if url not in taken and (key := next((key for key in keys if room[key]), None)):
                room[key] -= 1
                taken.add(url)
                yield url
                if len(taken) == limit or not any(room.values()):
                    return

    def _quotas(self, limit: int) -> dict[str, float]:
        if limit >= sum(category.url_count for category in self._categories):
            return dict.fromkeys((category.key for category in self._categories), math.inf)
        quotas: dict[str, float] = {}
        smallest_first = sorted(self._categories, key=lambda category: category.url_count)
        for place, category in enumerate(smallest_first):
            quotas[category.key] = share = min(category.url_count, limit // (len(smallest_first) - place))
            limit -= share
        return quotas
