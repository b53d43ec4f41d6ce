"""Queries whose answer is known: those that the site writes for us, and those in a person's file."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from crawler_factory.check.sample import Read
from crawler_factory.core.errors import UsageError
from crawler_factory.review import read_text
from crawler_factory.search import placed_words, words_of
from crawler_factory.urls import normalise

QUERIES_A_KIND = 40
LONGEST_HEADING = 14
MOST_OWN = 2000
OWN = "yours"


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
    queries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip(" \t\n,;\xa0") or line.lstrip().startswith(("#", "sep=")):
            continue
        if (pair := _query_and_page(line)) and (url := normalise(pair[1], site)):
            queries.append(Known(OWN, pair[0], url))
        elif queries or "/" in line:  # Or else it is the heading.
            raise UsageError(
                f"Line {number} of {path} is not a query and then a URL, such as: green tea,/shop/sencha"
            )
    if not 0 < len(queries) <= MOST_OWN:
        raise UsageError(f"{path} must have 1 to {MOST_OWN:,} lines such as: green tea,/shop/sencha")
    return queries


def _query_and_page(line: str) -> tuple[str, str] | None:
    for delimiter in "\t;,":
        cells = [
            cell.strip()
            for cell in next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True))
        ]
        places = [
            place for place, cell in enumerate(cells) if cell.lower().startswith(("/", "http://", "https://"))
        ]
        if len(cells) > 1 and places:
            query = " ".join(cells[: places[-1]] or cells[1:2]).strip()
            return (query, cells[places[-1]]) if words_of(query) else None
    return None
