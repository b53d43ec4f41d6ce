"""Stops running an extractor that runs past the sandbox's limits, as each such page costs the whole limit."""

from collections import Counter
from typing import Any

from crawler_factory.blueprint import Group
from crawler_factory.content import Page
from crawler_factory.core.errors import RunawayError

PAGES_A_PARDON = 100
"""One runaway is put down to its page, and one more for each so many pages that went well."""


class Runaways:
    def __init__(self) -> None:
        self._runaways: Counter[str] = Counter()
        self._successes: Counter[str] = Counter()

    def extract(self, group: Group, page: Page) -> list[dict[str, Any]]:
        if self._runaways[group.id] > self._pardons(group):
            raise RunawayError(
                f"The extractor {group.id} was not run, as it ran past its limits on other pages"
            )
        try:
            records = group.extractor.run(page)
        except RunawayError:
            self._runaways[group.id] += 1
            raise
        self._successes[group.id] += 1
        return records

    def _pardons(self, group: Group) -> int:
        successes = self._successes[group.id]
        if not successes and not any(page.record_count for page in group.trial.pages):
            return 0
        return 1 + successes // PAGES_A_PARDON
