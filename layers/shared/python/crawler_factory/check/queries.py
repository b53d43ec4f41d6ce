"""Queries whose answer is known: those that the site writes for us, and those in a person's file."""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from crawler_factory.check.sample import Read
from crawler_factory.core.errors import UsageError
from crawler_factory.core.user_files import read_text
from crawler_factory.search import placed_words, words_of
from crawler_factory.urls import normalise

QUERIES_A_KIND = 40
LONGEST_HEADING = 14
MOST_OWN = 2000
OWN = "yours"
LINES_A_ROW = 20
_QUERY_HEADING = re.compile(
    r"(?:top |search )?(?:quer(?:y|ies)|search(?:es)?|terms?|keywords?)", re.IGNORECASE
)


class Known(NamedTuple):
    kind: str
    query: str
    url: str
    may_use_link_text: bool = True


def queries_of(sample: list[Read]) -> list[Known]:
    """All but the article numbers and links come from the markup, so a record that lacks them is a miss."""
    chance, found = random.Random(0), defaultdict(list)
    sample = [each for each in sample if not each.page.copy_of]
    uses = Counter(word for each in sample for word in set(words_of(" ".join(each.markup.paragraphs))))
    for each in sample:
        for known in _about(each, uses, chance):
            found[known.kind].append(known)
    queries = []
    for same_kind in found.values():
        times = Counter(known.query.casefold() for known in same_kind)
        lone = sorted(
            (known for known in same_kind if times[known.query.casefold()] == 1),
            key=lambda known: known.query,
        )
        queries += chance.sample(lone, min(len(lone), QUERIES_A_KIND))
    return queries


def _about(each: Read, uses: Counter[str], chance: random.Random) -> Iterator[Known]:
    url, heading = each.page.url, each.markup.heading
    if 2 <= len(words_of(heading)) <= LONGEST_HEADING:
        yield Known("heading", heading, url)
        if misspelt := _with_a_typo(heading):
            yield Known("typo", misspelt, url)
    if each.own:
        text = chance.choice(each.own)
        words, size = list(placed_words(text)), 4 if " " in text[:30] else 8
        start = min(range(len(words) - size), key=lambda place: uses[words[place][2]], default=0)
        yield Known("words", rare := text[words[start][0] : words[: start + size][-1][1]], url)
        if misspelt := _with_a_typo(rare):
            yield Known("typo", misspelt, url)
    if sku := each.page.first.get("sku"):
        yield Known("sku", str(sku), url)
    for text, pages in each.page.link_texts.items():
        if 2 <= len(words_of(text)) <= 8 and words_of(text) != words_of(heading):
            # The link that asks is left out. Its text stays only if another page uses it too.
            yield Known("link", text, url, may_use_link_text=pages > 1)


def _with_a_typo(text: str) -> str | None:
    word = max(text.split(), key=len)
    is_long = len(word) >= 6 and word.isalpha() and len(words_of(word)) == 1
    return text.replace(word, word[:3] + word[4] + word[3] + word[5:]) if is_long else None


def read_queries(path: Path, site: str) -> list[Known]:
    """A query and its page on each line, parted by a comma, a semicolon or a tab."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UsageError(f"{path} is a workbook. Save it as CSV first.")
    queries, heading = list[Known](), list[str]()
    for number, cells in _rows_in(path):
        place = max((at for at, cell in enumerate(cells) if _is_address(cell)), default=None)
        if place is None and not queries and not any("/" in cell for cell in cells):  # A title or a heading.
            heading = cells
            continue
        query = "" if place is None else " ".join(_query_in(cells, place, heading).split())
        if place is None or not (words_of(query) and (url := normalise(cells[place], site))):
            raise UsageError(
                f"Line {number} of {path} is not a query and then a URL, such as: green tea,/shop/sencha"
            )
        if (
            len(heading) == len(cells)
            and sum(map(bool, heading[:place])) > 1
            and _query_column(heading) is None
        ):
            raise UsageError(f"{path} has several columns before the URLs. Put `query` above the one to use.")
        queries.append(Known(OWN, query, url))
    if not 0 < len(queries) <= MOST_OWN:
        raise UsageError(f"{path} must have 1 to {MOST_OWN:,} lines such as: green tea,/shop/sencha")
    return queries


def _rows_in(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each with its line. One that is typed by hand may have a delimiter of its own."""
    lines, at = [f"{line}\n" for line in read_text(path).split("\n")], 0
    while at < len(lines):
        size = 1
        if lines[at].strip(" \t\n,;\xa0") and not lines[at].lstrip().startswith(("#", "sep=")):
            try:
                cells, size = _first_row(lines[at : at + LINES_A_ROW])
            except csv.Error as error:
                raise UsageError(
                    f"Line {at + 1} of {path} cannot be read: {error}. Check its quotes."
                ) from None
            yield at + 1, cells
        at += size


def _first_row(lines: list[str]) -> tuple[list[str], int]:
    """Its cells, and how many lines they take."""
    readings = []
    for delimiter in "\t;,":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        readings.append(([cell.strip() for cell in next(reader)], reader.line_num, delimiter))
    whole = (each for each in readings if len(each[0]) > 1 and any(map(_is_address, each[0])))
    cells, size, delimiter = next(whole, max(readings, key=lambda each: len(each[0])))
    if size > 1:  # A quote that was never closed must not swallow the queries after it.
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    return cells, size


def _is_address(cell: str) -> bool:
    return cell.lower().startswith(("/", "http://", "https://"))


def _query_column(heading: list[str]) -> int | None:
    return next((at for at, name in enumerate(heading) if _QUERY_HEADING.fullmatch(name)), None)


def _query_in(cells: list[str], address: int, heading: list[str]) -> str:
    """With no heading to go by, a comma before the address is the query's own."""
    named = _query_column(heading) if len(heading) == len(cells) else None
    if named is not None and named != address:
        return cells[named]
    return " ".join(cells[:address] or cells[1:2])
