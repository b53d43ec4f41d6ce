"""Filters, as people type them: `brand:Acme` for a facet, and `price<20` for a number."""

import re
from collections import defaultdict
from collections.abc import Iterable

from crawler_factory.core.errors import UsageError
from crawler_factory.search.tables import facet_word

MOST_FILTERS = 200
"""SQLite refuses an expression of a thousand parts."""
_FACET = re.compile(r"([\w.]+)\s*:\s*(\S.*)", re.DOTALL)
_NUMBER = re.compile(r"(\w+)\s*([<>]=?|=)\s*(-?\d{1,20}(?:\.\d+)?)")


class Filters:
    """Of one facet's values, any will do. Everything else must hold."""

    def __init__(self, typed: Iterable[str] = ()) -> None:
        self.facets: dict[str, list[str]] = defaultdict(list)
        self.numbers: list[tuple[str, str, float]] = []
        for number, text in enumerate(map(str.strip, typed), 1):
            if number > MOST_FILTERS:
                raise UsageError(f"A search takes at most {MOST_FILTERS} filters.")
            if found := _FACET.fullmatch(text):
                self.facets[found[1]].append(found[2])
            elif found := _NUMBER.fullmatch(text):
                self.numbers.append((found[1], found[2], float(found[3])))
            else:
                raise UsageError(f"{text[:80]!r} is not a filter. Write it like brand:Acme or price<20.")

    def as_match(self) -> str:
        """To follow an FTS5 expression."""
        either = (
            " OR ".join(f'"{facet_word(name, each)}"' for each in values)
            for name, values in self.facets.items()
        )
        return "".join(f" AND ({each})" for each in either)

    def as_sql(self) -> tuple[str, list[str | float]]:
        """To follow a WHERE clause that has `records`."""
        clause = (
            " AND EXISTS (SELECT 1 FROM numbers WHERE numbers.id = records.id AND name = ? AND value {} ?)"
        )
        sql = "".join(clause.format(operator) for _, operator, _ in self.numbers)
        return sql, [each for name, _, value in self.numbers for each in (name, value)]
