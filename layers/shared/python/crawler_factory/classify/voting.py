"""From each page's votes to one verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Layer, Verdict, Vote

AGREEMENT_BOOST = 0.05
MAX_CONFIDENCE = 0.95


class Reading(Model):
    """What the layers make of one page."""

    votes: list[Vote]
    scores: dict[str, float]
    """The probability of each content type, given all the evidence."""

    @property
    def content_type(self) -> str:
        return aggregate(self.votes).content_type


def judge(readings: Sequence[Reading]) -> Verdict:
    """Each layer votes as it did on most of the pages; then the layers' votes are aggregated."""
    if not readings:
        raise UsageError("There are no pages to classify. Give at least one.")
    by_layer: dict[Layer, list[Vote]] = defaultdict(list)
    for reading in readings:
        for vote in reading.votes:
            by_layer[vote.layer].append(vote)
    return aggregate([_majority(by_layer[layer], len(readings)) for layer in sorted(by_layer)])


def aggregate(votes: Sequence[Vote]) -> Verdict:
    """A type scores its surest vote, plus a boost for each further layer that agrees. The best type wins."""
    if not votes:
        raise UsageError("There are no votes to aggregate. Give at least one.")
    scores = {
        content_type: max(vote.confidence for vote in backers)
        + AGREEMENT_BOOST * (len({vote.layer for vote in backers}) - 1)
        for content_type, backers in _by_type(votes).items()
    }
    winner = max(scores, key=scores.__getitem__)
    confidence = round(min(MAX_CONFIDENCE, scores[winner]), 3)
    return Verdict(content_type=winner, confidence=confidence, votes=list(votes))


def _majority(votes: list[Vote], page_count: int) -> Vote:
    """Pages where the layer was silent or disagreed count as zero, so a mixed sample is not green."""
    backers = max(_by_type(votes).values(), key=lambda same: (len(same), _total(same)))
    reasons = Counter(vote.because for vote in backers)
    surest = max(backers, key=lambda vote: (reasons[vote.because], vote.confidence))
    others = ", for this reason or another" if len(reasons) > 1 else ""
    share = f" ({len(backers)} of {page_count} pages{others})" if page_count > 1 else ""
    confidence = round(_total(backers) / page_count, 3)
    return surest.model_copy(update={"confidence": confidence, "because": surest.because + share})


def _by_type(votes: Iterable[Vote]) -> dict[str, list[Vote]]:
    grouped: dict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        grouped[vote.content_type].append(vote)
    return grouped


def _total(votes: Iterable[Vote]) -> float:
    return sum(vote.confidence for vote in votes)
