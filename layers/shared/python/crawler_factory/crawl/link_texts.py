"""What a site's links call each page. People search for a page by those words too."""

from collections import Counter
from collections.abc import Mapping
from zlib import crc32

from crawler_factory.urls import without_index_file

MOST_TEXTS = 30
LONGEST = 80
MOST_TARGETS = 2
"""A text that leads to more pages, as "read more" does, names none."""


class LinkTexts:
    def __init__(self) -> None:
        self._by_target: dict[str, dict[str, int]] = {}
        self._targets: Counter[int] = Counter()

    def add(self, links: Mapping[str, list[str]]) -> None:
        for target, said in links.items():
            for text in dict.fromkeys(
                each.lower() for each in said if len(each) <= LONGEST and "://" not in each
            ):
                texts = self._by_target.setdefault(without_index_file(target), {})
                if text not in texts:
                    self._targets[_key(text)] += 1
                if text in texts or len(texts) < MOST_TEXTS:
                    texts[text] = texts.get(text, 0) + 1

    def of(self, url: str) -> dict[str, int]:
        """The commonest first, each with the number of pages that use it."""
        texts = Counter(self._by_target.get(without_index_file(url), {})).most_common()
        return {text: count for text, count in texts if self._targets[_key(text)] <= MOST_TARGETS}


def _key(text: str) -> int:
    return crc32(text.encode(errors="replace"))
