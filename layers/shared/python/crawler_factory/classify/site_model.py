"""The site model: weighs what a page shows, what its site says of it, and the pages that share its template.

It is a multinomial logistic regression. A source of hints has one weight for all content types, so
that it also works for a type with few labelled sites, or for a user's own.
benchmarks/train_site_model.py writes the file.
"""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from crawler_factory.classify.clues import LISTING, MARKETING, UTILITY
from crawler_factory.classify.features import Features
from crawler_factory.classify.in_site import PageInSite
from crawler_factory.classify.layout import scaled
from crawler_factory.classify.model import softmax
from crawler_factory.content import page_types
from crawler_factory.core.verdict import GREEN_FROM, YELLOW_FROM

MODEL_FILE = Path(__file__).with_name("site_model.json")
MOST_PEERS = 24
MAX_CONFIDENCE = 0.95
IN_ONE_SECTION, ELSEWHERE = 0.3, 0.1
"""How much a page of the same template counts when it is in another cluster."""
IN_ONE_FOLDER = 0.15
"""How much a page of the same folder counts, whatever its template."""

DECLARED_OTHERWISE = 0.3
ROLES = (LISTING, UTILITY)
NOT_ITEMS = frozenset({*ROLES, MARKETING})


class Peers(NamedTuple):
    """The pages that one page is judged with, itself included."""

    weights: list[tuple[int, float]]
    """By index."""
    features: Features
    """The page's own, and how many are like it."""


@dataclass(frozen=True)
class Weights:
    of_sources: dict[str, float]
    of_sources_by_type: dict[str, dict[str, float]]
    """Added to the former."""
    of_features_for_items: dict[str, float]
    """For every type but NOT_ITEMS, which lets the rare ones learn from articles and products."""
    of_features: dict[str, dict[str, float]]

    def log_odds(self, page: PageInSite, features: Features, types: Sequence[str]) -> dict[str, float]:
        odds = dict.fromkeys(types, 0.0)
        for hint in page.hints:
            if hint.content_type in odds:
                odds[hint.content_type] += hint.strength * self.of_source(hint.source, hint.content_type)
        as_an_item = 0.0
        for feature, value in features.items():
            as_an_item += self.of_features_for_items.get(feature, 0) * value
            for content_type, weight in self.of_features.get(feature, {}).items():
                odds[content_type] += weight * value
        for content_type in odds.keys() - NOT_ITEMS:
            odds[content_type] += as_an_item
        return odds

    def of_source(self, source: str, content_type: str) -> float:
        return self.of_sources.get(source, 0) + self.of_sources_by_type.get(source, {}).get(content_type, 0)


@dataclass(frozen=True)
class SiteModel:
    own: Weights
    of_peers: Weights
    sure_from: float
    """The probability from which groups were right about 99 times in 100, on unseen sites."""

    def probabilities(self, pages: Sequence[PageInSite]) -> list[dict[str, float]]:
        types = list(page_types())
        with_peers = list(zip(pages, peers_of(pages), strict=True))
        as_peer = [self.of_peers.log_odds(page, peers.features, types) for page, peers in with_peers]
        results = []
        for page, peers in with_peers:
            odds = self.own.log_odds(page, peers.features, types)
            for peer, weight in peers.weights:
                for content_type, value in as_peer[peer].items():
                    odds[content_type] += weight * value
            results.append(_in_two_steps(odds))
        return results

    def confidence(self, probability: float) -> float:
        """The probability itself, but bent so that green starts at `sure_from`."""
        if probability >= self.sure_from:
            share = (probability - self.sure_from) / (1 - self.sure_from)
            return round(GREEN_FROM + share * (MAX_CONFIDENCE - GREEN_FROM), 3)
        if probability >= YELLOW_FROM:
            share = (probability - YELLOW_FROM) / (self.sure_from - YELLOW_FROM)
            return math.floor(1000 * (YELLOW_FROM + share * (GREEN_FROM - YELLOW_FROM))) / 1000
        return round(probability, 3)


@cache
def trained_site_model() -> SiteModel:
    stored = json.loads(MODEL_FILE.read_text("utf-8"))
    return SiteModel(Weights(**stored["own"]), Weights(**stored["of_peers"]), stored["sure_from"])


def _in_two_steps(odds: dict[str, float]) -> dict[str, float]:
    """First whether it is a listing, a utility or content, and then of which type.

    A list of events has every sign of an event, so those signs must not count against its being a list.
    """
    roles = softmax({role: odds[role] for role in ROLES} | {"": 0.0})
    types = softmax({name: value for name, value in odds.items() if name not in ROLES})
    return {name: roles[name] if name in ROLES else roles[""] * types[name] for name in odds}


def peers_of(pages: Sequence[PageInSite]) -> list[Peers]:
    templates = _as_bits(pages)
    all_peers = []
    for index, page in enumerate(pages):
        weights = {index: 1.0}
        for other_index, other in enumerate(pages):
            if other_index != index:
                weights[other_index] = _kinship(
                    page, other, _likeness(templates[index], templates[other_index])
                )
        nearest = nlargest(MOST_PEERS, weights.items(), key=lambda pair: pair[1])
        total = sum(weight for _, weight in nearest)
        # A lone page is weaker evidence than several that agree.
        trust = 0.7 + 0.3 * min(1, (total - 1) / 4)
        features = page.features | {"template_size": scaled(total - 1, MOST_PEERS / 2)}
        all_peers.append(
            Peers([(peer, trust * weight / total) for peer, weight in nearest if weight], features)
        )
    return all_peers


def _kinship(page: PageInSite, other: PageInSite, likeness: float) -> float:
    # A list often has the template of what it lists.
    in_role = 1 - abs(page.features.get("list_share", 0) - other.features.get("list_share", 0))
    if page.declared != other.declared:
        in_role *= DECLARED_OTHERWISE
    if page.cluster == other.cluster:
        return in_role**2 * (likeness**3 + (IN_ONE_FOLDER if page.section else 0))
    return (
        in_role**2
        * likeness**3
        * (IN_ONE_SECTION if page.section and page.section == other.section else ELSEWHERE)
    )


def _as_bits(pages: Sequence[PageInSite]) -> list[int]:
    """Each page's template, without the names that only it has or that every page has."""
    counts = Counter(name for page in pages for name in page.template)
    telling = [name for name, count in counts.items() if 1 < count < len(pages)]
    bits = {name: 1 << place for place, name in enumerate(telling)}
    return [sum(bits.get(name, 0) for name in page.template) for page in pages]


def _likeness(one: int, other: int) -> float:
    either = (one | other).bit_count()
    return (one & other).bit_count() / either if either else 0.5
