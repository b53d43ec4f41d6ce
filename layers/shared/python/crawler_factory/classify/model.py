"""The trained model: a multinomial logistic regression over a page's clues and structure.

A kind of clue has one weight for all content types, so what was learnt on articles and products
carries over to types with few labelled pages or none. benchmarks/train_structure.py writes model.json.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from crawler_factory.classify.clues import ARTICLE, LISTING, MARKETING, UTILITY, Clue, Kind
from crawler_factory.classify.evidence import Evidence
from crawler_factory.core.verdict import Layer

MODEL_FILE = Path(__file__).with_name("model.json")
TEMPERATURE = 1.1
"""The fitted odds are a little too sure on sites that the model has not seen."""
UNMEASURED_RELIABILITY = 0.8

# The model has seen too little of some types to rule them out by structure, and nothing of a user's.
# Such a type starts behind the model's favourite, in log-odds, and its own clues make up the distance.
HANDICAP = 2.0
RIVAL_SHARE = 0.5
"""How much of the weight of the favourite's own clues is added to a scarce type's handicap.

Its structured data is left out: many generators declare every page an article.
"""
WEAK_CASE_HANDICAP = 2.0
"""Added when the favourite has a layout of its own, and again when the only clues are wording or hints."""
PLAIN_PROSE = (ARTICLE, MARKETING)
STRONG_CLUE = 2.4


@dataclass(frozen=True)
class StructureModel:
    version: int
    content_types: list[str]
    scarce_types: list[str]
    """Those that were labelled on only a few sites."""
    clue_weights: dict[str, float]
    weights: dict[str, dict[str, float]]
    """By feature, then by content type."""
    reliability: dict[str, float]
    """How often a vote was right, by `kind=content type`."""

    def probabilities(self, evidence: Evidence) -> dict[str, float]:
        odds = dict.fromkeys(self.content_types, 0.0)
        for feature, value in evidence.features.items():
            for content_type, weight in self.weights.get(feature, {}).items():
                odds[content_type] += weight * value
        for clue in evidence.clues:
            if clue.content_type in odds:
                odds[clue.content_type] += self.clue_weights[clue.kind]
        odds = {content_type: value / TEMPERATURE for content_type, value in odds.items()}

        # A scarce type that is only just ahead has earned its clues as much as one that is behind.
        favourite = max((name for name in odds if name not in self.scarce_types), key=odds.__getitem__)
        # A CMS knows its own types better than we do, but it files anything as a post.
        named_by_cms = {clue.content_type for clue in evidence.clues if clue.kind is Kind.CMS_TYPE} - {
            ARTICLE
        }
        unseen = set(evidence.content_types) - set(self.content_types)
        for challenger in sorted({*self.scarce_types, *named_by_cms, *unseen} - {favourite}):
            lead = _lead_over(favourite, challenger, evidence.clues, is_unseen=challenger in unseen)
            odds[challenger] = max(odds.get(challenger, -math.inf), odds[favourite] + lead)
        return softmax(odds)

    def reliability_of(self, kind: Kind, content_type: str) -> float:
        return self.reliability.get(f"{kind}={content_type}", UNMEASURED_RELIABILITY)


@cache
def trained_model() -> StructureModel:
    return StructureModel(**json.loads(MODEL_FILE.read_text("utf-8")))


def _lead_over(favourite: str, content_type: str, clues: list[Clue], *, is_unseen: bool) -> float:
    own = [clue.kind.prior for clue in clues if clue.content_type == content_type]
    if not own:
        return -math.inf
    lead = sum(own) - HANDICAP
    if is_unseen:
        # A user's type may look like any other, but its section has index pages and stubs too.
        lead -= WEAK_CASE_HANDICAP * (favourite in (LISTING, UTILITY))
    else:
        rivals = [clue.kind for clue in clues if clue.content_type == favourite]
        rivalry = sum(
            kind.prior for kind in rivals if kind.layer <= Layer.URL or kind in (Kind.BYLINE, Kind.STUB)
        )
        # Marketing is what a CMS calls any plain page, so its clues are hardly a rival claim.
        lead -= 0 if favourite == MARKETING else RIVAL_SHARE * rivalry
        lead -= WEAK_CASE_HANDICAP * ((favourite not in PLAIN_PROSE) + (max(own) < STRONG_CLUE))
    # A shortfall counts double, so that a stray word does not cast doubt on every page.
    return lead if lead > 0 else 2 * lead - 1


def softmax(odds: dict[str, float]) -> dict[str, float]:
    top = max(odds.values())
    raised = {name: math.exp(value - top) for name, value in odds.items()}
    total = sum(raised.values())
    return {name: value / total for name, value in raised.items()}
