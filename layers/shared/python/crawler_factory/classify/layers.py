"""Layers 1 to 7 each turn their clues into at most one vote."""

from crawler_factory.classify.clues import ARTICLE, MARKETING, Clue
from crawler_factory.classify.evidence import Evidence
from crawler_factory.classify.model import StructureModel
from crawler_factory.classify.voting import Reading
from crawler_factory.core.verdict import Layer, Vote

BARE_URL_CONFIDENCE = 0.3
AGREEMENT_ALLOWANCE = 0.86
"""The model has counted the other layers' clues already, and aggregation rewards their agreement again."""


def cast_votes(evidence: Evidence, model: StructureModel) -> Reading:
    scores = model.probabilities(evidence)
    votes = []
    for layer in (layer for layer in Layer if layer < Layer.STRUCTURE):
        if clues := [clue for clue in evidence.clues if clue.kind.layer == layer]:
            # A clue is as good as its record on labelled pages, less where this page contradicts it.
            clue = max(clues, key=lambda clue: _trust(clue, scores, model))
            votes.append(Vote.of(layer, clue.content_type, _trust(clue, scores, model), clue.because))
        elif layer == Layer.URL:
            votes.append(_bare_url_vote(evidence, scores))
    votes.append(_structure_vote(evidence, scores))
    return Reading(votes=votes, scores={name: round(score, 4) for name, score in scores.items()})


def _trust(clue: Clue, scores: dict[str, float], model: StructureModel) -> float:
    return model.reliability_of(clue.kind, clue.content_type) * scores[clue.content_type]


def _bare_url_vote(evidence: Evidence, scores: dict[str, float]) -> Vote:
    if evidence.address.is_headline:
        content_type, because = ARTICLE, "its address reads like a headline"
    else:
        content_type, because = MARKETING, "its address names no known section"
    return Vote.of(Layer.URL, content_type, BARE_URL_CONFIDENCE * scores[content_type], because)


def _structure_vote(evidence: Evidence, scores: dict[str, float]) -> Vote:
    best = max(scores, key=scores.__getitem__)
    signs = [
        clue.because
        for clue in evidence.clues
        if clue.kind.layer == Layer.STRUCTURE and clue.content_type == best
    ]
    because = ", ".join(signs[:3]) or f"its layout and wording are most like those of {best} pages"
    return Vote.of(Layer.STRUCTURE, best, AGREEMENT_ALLOWANCE * scores[best], because)
