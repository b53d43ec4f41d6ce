"""Writes indices into SQLite. As at Algolia, each holds its records in the order of its custom ranking."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from isal import isal_zlib

from crawler_factory.core.digest import digest
from crawler_factory.search.rules import Record, Rules, values_at
from crawler_factory.search.words import words_of

NEXT_VALUE, NEXT_ATTRIBUTE = "¦", "§"
"""Neither is ever in a word, and FTS5 takes each for one, so that no phrase runs over them."""
LONGEST_MISSPELT = 30
_SCHEMA = """
CREATE TABLE indices (name TEXT PRIMARY KEY, definition TEXT, first INTEGER, last INTEGER);
CREATE TABLE records (id INTEGER PRIMARY KEY, same TEXT, facets TEXT, words BLOB, record BLOB);
CREATE TABLE places (place INTEGER PRIMARY KEY, id INTEGER);
CREATE TABLE numbers (id INTEGER, name TEXT, value REAL, PRIMARY KEY (id, name, value)) WITHOUT ROWID;
CREATE TABLE spellings (initial TEXT, size INTEGER, words TEXT, PRIMARY KEY (initial, size));
CREATE VIRTUAL TABLE texts USING fts5(first, middle, last, facets, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(texts, row);
"""


class Definition(NamedTuple):
    settings: dict[str, Any]
    synonyms: list[list[str]]


def write_indices(
    db: sqlite3.Connection, definitions: dict[str, Definition], records: Iterable[tuple[str, Record]]
) -> None:
    """Each record comes with the name of its index."""
    db.executescript(_SCHEMA)
    rules = {name: Rules.model_validate(each.settings) for name, each in definitions.items()}
    keys: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    with db:
        for id, (name, record) in enumerate(records):
            _add(db, id, rules[name], record)
            keys[name].append((*rules[name].custom_key(record), id))
        place = 0
        for name, definition in definitions.items():
            row = name, json.dumps(definition), place + 1, place + len(keys[name])
            db.execute("INSERT INTO indices VALUES (?, ?, ?, ?)", row)
            for key in sorted(keys.pop(name)):
                _add_text(db, place := place + 1, int(key[-1]))
        db.execute("INSERT INTO texts (texts) VALUES ('optimize')")
        db.execute(
            "INSERT INTO spellings SELECT substr(term, 1, 1), length(term), group_concat(term, ' ')"
            " FROM vocabulary WHERE length(term) BETWEEN 2 AND ? AND term NOT LIKE '¤%' GROUP BY 1, 2",
            (LONGEST_MISSPELT,),
        )


def facet_word(name: str, value: object) -> str:
    return "¤" + digest(f"{name}:{value}".casefold())[:12]


def _add(db: sqlite3.Connection, id: int, rules: Rules, record: Record) -> None:
    words = "\n".join(
        f" {NEXT_VALUE} ".join(" ".join(words_of(value)) for value in values)
        for values in rules.searched_values(record)
    )
    facets = {name: values for name in rules.facets if (values := list(values_at(record, name)))}
    same = record.get(rules.attribute_for_distinct or "") if rules.distinct else None
    packed = (isal_zlib.compress(text.encode(), 1) for text in (words, json.dumps(record)))
    db.execute(
        "INSERT INTO records VALUES (?, ?, ?, ?, ?)",
        (id, json.dumps(same or id), json.dumps(facets), *packed),
    )
    numbers = [(id, name, float(value)) for name, value in record.items() if type(value) in (int, float)]
    db.executemany("INSERT INTO numbers VALUES (?, ?, ?)", numbers)


def _add_text(db: sqlite3.Connection, place: int, id: int) -> None:
    words, facets = db.execute("SELECT words, facets FROM records WHERE id = ?", (id,)).fetchone()
    first, *others = isal_zlib.decompress(words).decode().split("\n")
    tags = (facet_word(name, value) for name, values in json.loads(facets).items() for value in values)
    middle = "".join(f"{NEXT_ATTRIBUTE} {each} " for each in others[:-1] if each)
    row = place, first, middle, "".join(others[-1:]), " ".join(["¤", *tags])
    db.execute("INSERT INTO texts (rowid, first, middle, last, facets) VALUES (?, ?, ?, ?, ?)", row)
    db.execute("INSERT INTO places VALUES (?, ?)", (place, id))
