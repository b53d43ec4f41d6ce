"""Ranks a site's pages by its own links, as PageRank does, with those of menus and footers discounted."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable

from crawler_factory.urls import without_index_file

DAMPING = 0.85
ROUNDS = 15
MENU_WEIGHT = 0.1
ON_MANY_PAGES, MANY_PAGES = 0.3, 10
"""A link that so many pages have is a menu's, whatever its tags."""
HIGHEST_LEVEL = 10


class LinkGraph:
    """Menu links are nearly the same on every page, so they are counted and not kept one by one."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._pages = array("I")
        self._targets: list[array[int]] = []
        self._in_menus: Counter[int] = Counter()

    def add(self, url: str, links: Iterable[str], menu: Iterable[str]) -> None:
        self._pages.append(self._number(url))
        self._targets.append(array("I", map(self._number, links)))
        self._in_menus.update(map(self._number, menu))

    def ranks(self) -> list[float]:
        """For the pages in the order that they were added. The average is 1."""
        count, size = len(self._pages), len(self._numbers)
        linked = Counter(target for targets in self._targets for target in targets)
        many = max(MANY_PAGES, ON_MANY_PAGES * count)
        repeated = {target: times for target, times in linked.items() if times >= many}
        in_menus = self._in_menus + Counter(repeated)
        targets = [array("I", (each for each in own if each not in repeated)) for own in self._targets]
        # Being in every page's menu is worth as much as one link from a tenth of the pages, among
        # their others.
        links_a_page = max(1, (linked.total() + self._in_menus.total()) / max(1, count))
        start = [1 - DAMPING + MENU_WEIGHT * in_menus[number] / links_a_page for number in range(size)]
        ranks = start
        for _ in range(ROUNDS):
            following = start.copy()
            for page, own in zip(self._pages, targets, strict=True):
                share = DAMPING * ranks[page] / (len(own) or 1)
                for target in own:
                    following[target] += share
            ranks = following
        mean = sum(ranks[page] for page in self._pages) / max(1, count)
        return [round(ranks[page] / mean, 3) for page in self._pages]

    def _number(self, url: str) -> int:
        if (number := self._numbers.get(url)) is None:
            number = self._numbers[url] = self._numbers.setdefault(
                without_index_file(url), len(self._numbers)
            )
        return number


def level_of(rank: float) -> int:
    """Coarse, so that it seldom changes, and leaves ties for the next criterion. The average page has 2."""
    return min(HIGHEST_LEVEL, round(2 * math.log2(1 + rank)))
