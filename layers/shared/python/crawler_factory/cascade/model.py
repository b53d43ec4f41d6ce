"""The trained model: a multinomial logistic regression over a page's clues and structure.

A kind of clue has one weight for all content types, so what was learnt on articles and products
carries over to types with few labelled pages or none. benchmarks/train_structure.py writes model.json.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from crawler_factory.cascade.clues import Kind
from crawler_factory.cascade.evidence import Evidence

MODEL_FILE = Path(__file__).with_name("model.json")

# The model has not seen enough of some types to rule them out by structure. Such a type starts this many
# log-odds behind the model's favourite, and its own clues make up the distance.
SCARCE_HANDICAP = 4.2
UNSEEN_HANDICAP = 2.0
UNMEASURED_RELIABILITY = 0.8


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
        own_clues = dict.fromkeys(evidence.content_types, 0.0)
        for clue in evidence.clues:
            own_clues[clue.content_type] += clue.kind.prior
            if clue.content_type in odds:
                odds[clue.content_type] += self.clue_weights[clue.kind]

        favourite = max(odds.values())
        for content_type, support in own_clues.items():
            if content_type not in odds:
                odds[content_type] = _from_behind(favourite, support, UNSEEN_HANDICAP)
            elif content_type in self.scarce_types and odds[content_type] < favourite:
                odds[content_type] = max(
                    odds[content_type], _from_behind(favourite, support, SCARCE_HANDICAP)
                )
        return _softmax(odds)

    def reliability_of(self, kind: Kind, content_type: str) -> float:
        return self.reliability.get(f"{kind}={content_type}", UNMEASURED_RELIABILITY)


@cache
def trained_model() -> StructureModel:
    return StructureModel(**json.loads(MODEL_FILE.read_text("utf-8")))


def _from_behind(favourite: float, support: float, handicap: float) -> float:
    """A shortfall counts double, so that a stray word does not cast doubt on every page."""
    lead = support - handicap
    return favourite + (lead if lead > 0 else 2 * lead - 1) if support else -math.inf


def _softmax(odds: dict[str, float]) -> dict[str, float]:
    top = max(odds.values())
    raised = {name: math.exp(value - top) for name, value in odds.items()}
    total = sum(raised.values())
    return {name: value / total for name, value in raised.items()}
