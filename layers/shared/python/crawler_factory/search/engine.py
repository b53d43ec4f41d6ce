"""Searches the tables. FTS5 finds the likeliest records, and Algolia's criteria put them in order."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from heapq import merge
from itertools import combinations, islice
from typing import Any

from isal import isal_zlib

from crawler_factory.search.criteria import ATTRIBUTE_SIZE, Criteria, criteria_of
from crawler_factory.search.filters import Filters
from crawler_factory.search.hits import title_of
from crawler_factory.search.rules import Record, Rules
from crawler_factory.search.tables import NEXT_ATTRIBUTE, NEXT_VALUE
from crawler_factory.search.terms import Speller, Term, terms_of
from crawler_factory.search.words import words_of

CANDIDATES = 30
"""From each pool, beyond the hits that are asked for."""
MOST_COUNTED = 2000
"""Records. Past them, the counts of hits and facets are only lower bounds."""
MOST_OPTIONAL = 6
_EVERY_RECORD = '"¤"'


@dataclass
class Query:
    text: str
    limit: int = 10
    filters: Filters = field(default_factory=Filters)
    ignored: Container[str] = ()
    """Attributes not to search."""
    by_page: bool = False
    """Whether a page's sections are one hit, so that a long page cannot crowd the others out."""


@dataclass
class Found:
    index: Index
    id: int
    criteria: Criteria
    terms: list[Term]

    @cached_property
    def record(self) -> Record:
        return self.index.record(self.id)


@dataclass
class Counts:
    hits: int
    facets: dict[str, Counter[str]]
    are_exact: bool


class Index:
    def __init__(self, db: sqlite3.Connection, name: str, definition: str, first: int, last: int) -> None:
        settings, self._synonyms = json.loads(definition)
        self.name, self.rules = name, Rules.model_validate(settings)
        self._db, self._places = db, (first, last)

    def search(self, query: Query, speller: Speller, *, all_words: bool = False) -> list[Found]:
        """Best first. With `all_words`, none is made optional, whatever the settings."""
        if not (terms := self._terms(query, speller)):
            rows = self._rows(_EVERY_RECORD, query, "same, records.id", MOST_COUNTED)
            firsts = dict(reversed(rows))
            best = [id for same, id in rows if firsts[same] == id][: query.limit]
            return [Found(self, id, Criteria(0, 0, 0, 0, 0), []) for id in best]
        found = self._best(query, terms, _pools(terms), missing=0)
        if not (found or all_words) and self.rules.remove_words_if_no_results != "none" and len(terms) > 1:
            found = self._best(query, terms, self._pools_of_fewer(terms), missing=len(terms))
        return found

    def counts(self, query: Query, speller: Speller) -> Counts:
        """Of the records that have every word."""
        match = " AND ".join(term.as_match(2) for term in self._terms(query, speller)) or _EVERY_RECORD
        rows = self._rows(match, query, "same, records.facets", MOST_COUNTED)
        facets: dict[str, Counter[str]] = defaultdict(Counter)
        hits = dict(rows)
        times = Counter(hits.values())
        # As one list, they are parsed several times as fast.
        for own, count in zip(json.loads(f"[{','.join(times)}]"), times.values(), strict=True):
            for name, values in own.items():
                for value in dict.fromkeys(map(str, values)):
                    facets[name][value] += count
        return Counts(len(hits), dict(facets), are_exact=len(rows) < MOST_COUNTED)

    def record(self, id: int) -> Record:
        (packed,) = self._db.execute("SELECT record FROM records WHERE id = ?", (id,)).fetchone()
        return dict(json.loads(isal_zlib.decompress(packed)))

    def _terms(self, query: Query, speller: Speller) -> list[Term]:
        return terms_of(query.text, self.rules, self._synonyms, speller)

    def _best(self, query: Query, terms: list[Term], pools: Iterator[str], missing: int) -> list[Found]:
        best: dict[str, tuple[list[int], Found]] = {}
        seen: set[int] = set()
        wanted = query.limit + CANDIDATES
        for pool in pools:
            rows = self._rows(pool, query, "place, records.id, same, words", wanted + len(seen))
            for place, id, address, words in (row for row in rows if row[0] not in seen):
                seen.add(place)
                same = address.partition("#")[0] if query.by_page else address
                attributes = isal_zlib.decompress(words).decode().split("\n")
                criteria = criteria_of(attributes, terms, self.rules, query.ignored)
                if criteria and criteria.words <= missing:
                    key = [*criteria.in_order_of(self.rules.ranking), place]
                    if same not in best or key < best[same][0]:
                        best[same] = key, Found(self, id, criteria, terms)
            if len(best) >= query.limit:
                break
        return [found for _, found in sorted(best.values(), key=lambda pair: pair[0])[: query.limit]]

    def _pools_of_fewer(self, terms: list[Term]) -> Iterator[str]:
        known = [match for term in terms if self._rows(match := term.as_match(2), Query(""), "place", 1)]
        known = sorted(known, key=lambda match: -match.index('"', 2))[:MOST_OPTIONAL]  # Long words say most.
        for size in range(len(known), 0, -1):
            either = " OR ".join(f"({' AND '.join(some)})" for some in combinations(known, size))
            yield f"{{first middle}}: ({either})"
            yield either

    def _rows(self, match: str, query: Query, columns: str, limit: int) -> list[Any]:
        """In the order of the custom ranking."""
        sql, values = query.filters.as_sql()
        return self._db.execute(
            f"SELECT {columns} FROM texts CROSS JOIN places ON place = "
            f"texts.rowid CROSS JOIN records USING (id)"
            f" WHERE texts MATCH ? AND texts.rowid BETWEEN ? AND ?{sql} ORDER BY texts.rowid LIMIT ?",
            (f"({match}){query.filters.as_match()}", *self._places, *values, limit),
        ).fetchall()


def _pools(terms: list[Term]) -> Iterator[str]:
    """FTS5 expressions, from the best kind of match to the worst."""
    phrase = " + ".join(term.as_phrase() for term in terms)
    whole = " + ".join(f'"{term.word}"' for term in terms)
    ends = (f'middle: "{before}" + {whole}' for before in (NEXT_ATTRIBUTE, NEXT_VALUE))
    yield from (f"first: ^{whole}", f"first: {phrase}", " OR ".join(ends), f"middle: {phrase}", phrase)
    for typos in sorted({0, *(count for term in terms for count in term.misspelt.values())}):
        every = " AND ".join(term.as_match(typos) for term in terms)
        near = f"NEAR({' '.join(term.as_phrase() for term in terms)}, {2 * len(terms)})"
        yield f"{{first middle}}: ({every})" + (f" OR {near}" if len(terms) > 1 and not typos else "")
        yield every


class Engine:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.indices = {row[0]: Index(db, *row) for row in db.execute("SELECT * FROM indices ORDER BY first")}

    def speller(self) -> Speller:
        return Speller(self._db)

    def search(self, query: Query, names: Container[str] | None = None) -> list[Found]:
        """All indices together. The hits of each keep their own order."""
        speller, indices = (
            self.speller(),
            [each for name, each in self.indices.items() if not names or name in names],
        )
        lists = [index.search(query, speller, all_words=True) for index in indices]
        if not any(lists):
            lists = [index.search(query, speller) for index in indices]
        merged = merge(*lists, key=lambda each: across_indices(each.criteria, each.record))
        return list(islice(merged, query.limit))

    def has_phrase(self, text: str) -> bool:
        phrase = f'"{" ".join(words_of(text))}"'
        return bool(self._db.execute("SELECT 1 FROM texts WHERE texts MATCH ? LIMIT 1", (phrase,)).fetchone())


def across_indices(criteria: Criteria, record: Record) -> tuple[int, ...]:
    """Indices number their attributes differently, but each has the title first."""
    number, place = divmod(criteria.attribute, ATTRIBUTE_SIZE)
    length = len(title_of(record)) if number == 0 else 0
    return criteria.words, criteria.typo, criteria.proximity, min(number, 2), place, criteria.exact, length
