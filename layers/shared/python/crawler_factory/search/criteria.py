"""How well one record answers a query, by Algolia's criteria. Each settles only what the earlier leave
tied.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from crawler_factory.search.rules import Rules
from crawler_factory.search.tables import NEXT_VALUE
from crawler_factory.search.terms import Term

FARTHEST = 8
ATTRIBUTE_SIZE = 10**6
"""A word's position is its attribute's number times this, and its place in there."""


class Criteria(NamedTuple):
    """Lower is better, in each."""

    words: int
    """How many of the query's are missing."""
    typo: int
    proximity: int
    attribute: int
    """The position of the best match."""
    exact: int
    """How many words match only with a typo, or as the start of a longer one."""

    def in_order_of(self, ranking: list[str]) -> list[int]:
        return [getattr(self, name) for name in ranking if name in self._fields]


class _Match(NamedTuple):
    typos: int
    positions: list[int]
    is_exact: bool


def criteria_of(
    attributes: list[str], terms: list[Term], rules: Rules, ignored: Container[str] = ()
) -> Criteria | None:
    """`attributes` hold the record's words. None if it matches no term."""
    names = [equal[0] for equal in rules.searched] or [""]
    texts = ["" if name in ignored else f" {text} " for name, text in zip(names, attributes, strict=True)]
    strict = [name in rules.disable_typo_tolerance_on_attributes for name in names]
    matches = [match for term in terms if (match := _match(term, texts, strict))]
    if not matches:
        return None
    proximity, start = _closest(matches, rules.min_proximity)
    order = [name for name in rules.ranking if name in ("attribute", "proximity")]
    if order[:1] == ["attribute"] and not rules.attribute_criteria_computed_by_min_proximity:
        start = min(match.positions[0] for match in matches)
    number = start // ATTRIBUTE_SIZE
    inexact = sum(not match.is_exact for match in matches)
    if len(terms) == 1:  # A lone word is exact only where it is a whole value.
        inexact = not any(terms[0].word in text.strip().split(f" {NEXT_VALUE} ") for text in texts)
    return Criteria(
        words=len(terms) - len(matches),
        typo=sum(match.typos for match in matches),
        proximity=proximity,
        attribute=start if rules.is_ordered[number] else number * ATTRIBUTE_SIZE,
        exact=inexact,
    )


def _match(term: Term, texts: list[str], strict: list[bool]) -> _Match | None:
    whole = [f" {word} " for word in (term.word, *term.equals)]
    needles = [f" {term.word}", *whole[1:]] if term.is_prefix else whole
    if positions := _positions(needles, texts):
        return _Match(0, positions, any(needle in text for needle in whole for text in texts))
    tolerant = ["" if is_strict else text for text, is_strict in zip(texts, strict, strict=True)]
    by_typos = defaultdict(list)
    for word, typos in term.misspelt.items():
        by_typos[typos].append(f" {word} ")
    for typos in sorted(by_typos):
        if positions := _positions(by_typos[typos], tolerant):
            return _Match(typos, positions, False)
    return None


def _positions(needles: list[str], texts: list[str]) -> list[int]:
    positions = []
    for number, text in enumerate(texts):
        for needle in needles:
            position, last = number * ATTRIBUTE_SIZE, 0
            while (at := text.find(needle, last)) >= 0:
                position += text.count(" ", last, at) + FARTHEST * text.count(NEXT_VALUE, last, at)
                positions.append(position)
                last, position = at + 1, position + 1
    return sorted(positions)


def _closest(matches: list[_Match], least: int) -> tuple[int, int]:
    """The lowest sum of the distances from each word to the next, and where that chain of words begins."""
    chains = {position: (0, position) for position in matches[0].positions}
    for match in matches[1:]:
        cost, start = min(chains.values())
        following = {}
        for position in match.positions:
            best = cost + FARTHEST, min(start, position)
            for before in chains.keys() & range(position - FARTHEST + 1, position + FARTHEST - 1):
                if before != position:
                    distance = position - before if before < position else before - position + 1
                    so_far, begun = chains[before]
                    best = min(best, (so_far + (distance if distance > least else 1), min(begun, position)))
            following[position] = best
        chains = following
    return min(chains.values())
