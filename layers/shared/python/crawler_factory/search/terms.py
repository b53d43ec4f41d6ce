"""Each word of a query, with the words that it may stand for: plurals, synonyms and misspellings."""

import sqlite3
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from crawler_factory.search.rules import Rules
from crawler_factory.search.words import words_of

MOST_WORDS = 32
MOST_SPELLINGS = 12
SHORTEST_PREFIX = 2


@dataclass
class Term:
    word: str
    is_prefix: bool
    """The last word is, since it may still be being typed."""
    equals: list[str] = field(default_factory=list)
    """What counts as the word itself. A synonym may have several words."""
    misspelt: dict[str, int] = field(default_factory=dict)
    """Each with its number of typos."""

    def as_match(self, typos: int) -> str:
        """For FTS5."""
        others = [*self.equals, *(word for word, count in self.misspelt.items() if count <= typos)]
        return "(" + " OR ".join([self.as_phrase(), *(f'"{each}"' for each in others)]) + ")"

    def as_phrase(self) -> str:
        return f'"{self.word}"' + "*" * self.is_prefix

    def matches(self, word: str) -> bool:
        is_near = word in self.misspelt or any(word in each.split() for each in self.equals)
        return is_near or word == self.word or (self.is_prefix and word.startswith(self.word))


class Speller:
    """For one query, whose words every index asks about."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._known: dict[tuple[str, int], dict[str, int]] = {}

    def near(self, word: str, typos: int) -> dict[str, int]:
        """Only words with the same first letter, where Algolia counts a mistake twice."""
        if typos and (word, typos) not in self._known:
            rows = self._db.execute(
                "SELECT words FROM spellings WHERE initial = ? AND size BETWEEN ? AND ?",
                (word[0], len(word) - typos, len(word) + typos),
            )
            words = " ".join(words for (words,) in rows).split()
            found = extract(word, words, scorer=OSA.distance, score_cutoff=typos, limit=MOST_SPELLINGS)
            self._known[word, typos] = {each: int(count) for each, count, _ in found if count}
        return self._known.get((word, typos), {})


def terms_of(query: str, rules: Rules, synonyms: list[list[str]], speller: Speller) -> list[Term]:
    sets = [[" ".join(words_of(each)) for each in same] for same in synonyms]
    words, terms = words_of(query)[:MOST_WORDS], list[Term]()
    while words:
        # A synonym of several words is one term.
        phrases = (
            each for same in sets for each in same if each and each.split() == words[: len(each.split())]
        )
        word = max(phrases, key=len, default=words[0])
        words = words[len(word.split()) :]
        equals = [each for same in sets if word in same for each in same if each and each != word]
        if rules.ignore_plurals and len(word) > 2 and word.isalpha():
            equals += _other_numbers(word)
        misspelt = speller.near(word, rules.typos_allowed_in(word))
        terms.append(
            Term(
                word,
                is_prefix=not words and len(word) >= SHORTEST_PREFIX and " " not in word,
                equals=equals,
                misspelt={each: count for each, count in misspelt.items() if each not in equals},
            )
        )
    return terms


def _other_numbers(word: str) -> list[str]:
    """Algolia has a dictionary for each language. This has only the plurals in -s."""
    if word.endswith("ies"):
        return [word[:-3] + "y", word[:-1]]
    if word.endswith("s"):
        return [word[:-1], word.removesuffix("es") if len(word) > 4 else word, word + "es"]
    return [word + "s", word[:-1] + "ies" if word.endswith("y") else word + "es"]
