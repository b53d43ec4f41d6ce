"""Puts together the subclusters that have one content type and one template, across sections."""

from collections import Counter, defaultdict
from itertools import combinations

from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import GREEN_FROM, Layer, Verdict, Vote
from crawler_factory.discovery.grouping.samples import SAME_TEMPLATE, Sample, likeness, usual_template
from crawler_factory.discovery.grouping.subclusters import Subcluster

GROUPS_A_TYPE = 8
LEARNT_FROM = 8
TRIED_ON = 5
NEARLY_THE_SAME = 0.8
COMPARED_SAMPLES = 400
LEAST_URLS = 5
"""For a template to get a group of its own."""


class DraftGroup(Model):
    """A group that has no extractor yet."""

    id: str
    url_count: int
    verdict: Verdict
    samples: list[str]
    unread: list[str]
    families: list[str]
    misleading_canonicals: bool


def form_groups(subclusters: list[Subcluster]) -> dict[str, list[Subcluster]]:
    """Sure and doubtful pages are kept apart, so that a group's light holds for all of it.

    A subcluster with too few pages to learn from joins the group that is most like it.
    """
    groups: dict[str, list[Subcluster]] = {}
    numbers: Counter[str] = Counter()
    sizes = Counter(_kind_of(each) for each in subclusters for _ in each.samples)
    for subcluster in sorted(
        subclusters, key=lambda each: (not each.samples, -each.count, each.steps, each.family)
    ):
        same_type = {
            name: same[0] for name, same in groups.items() if _kind_of(same[0]) == _kind_of(subcluster)
        }
        kin = {
            name: founder for name, founder in same_type.items() if _is_sure(founder) == _is_sure(subcluster)
        }
        # Or there would be too little to learn an extractor from, and to try it on.
        if not (subcluster.samples and subcluster.count) or sizes[_kind_of(subcluster)] < LEAST_URLS:
            kin = kin or same_type
        fits = {name: _template_likeness(subcluster, founder) for name, founder in kin.items()}
        name = max(fits, key=fits.__getitem__, default=None)
        stands_alone = (
            len(subcluster.samples) >= 3 and subcluster.count >= LEAST_URLS and len(same_type) < GROUPS_A_TYPE
        )
        if name is None and not subcluster.count:
            continue
        if name is None or (stands_alone and fits[name] < SAME_TEMPLATE):
            numbers[subcluster.content_type] += 1
            name = f"{subcluster.content_type}-{numbers[subcluster.content_type]}"
        groups.setdefault(name, []).append(subcluster)
    return groups


def _kind_of(subcluster: Subcluster) -> tuple[str, bool]:
    return subcluster.content_type, subcluster.is_kept


def _is_sure(subcluster: Subcluster) -> bool:
    return subcluster.confidence >= GREEN_FROM


def _template_likeness(subcluster: Subcluster, other: Subcluster) -> float:
    return (
        likeness(usual_template(subcluster.samples), usual_template(other.samples))
        if subcluster.samples
        else 0
    )


def draft_group(name: str, subclusters: list[Subcluster]) -> DraftGroup:
    # The subclusters are interleaved, the largest first and most often, so that a few samples show them all.
    ranked = [
        ((place + 1) / max(1, subcluster.count) ** 0.5, sample)
        for subcluster in subclusters
        for place, sample in enumerate(subcluster.samples)
    ]
    samples = list({sample.url: sample for _, sample in sorted(ranked, key=lambda pair: pair[0])}.values())
    usable = [sample for sample in samples if sample.indexable] or samples
    # A dead link gives no record, so it is no reason to doubt the others.
    live = [each for each in subclusters if each.count and not each.is_gone] or subclusters
    content_type, votes = subclusters[0].content_type, _pooled_votes(live)
    confidence = sum(each.confidence * each.count for each in live) / max(1, sum(each.count for each in live))
    return DraftGroup(
        id=name,
        url_count=sum(subcluster.count for subcluster in subclusters),
        verdict=Verdict(content_type=content_type, confidence=round(confidence, 3), votes=votes),
        samples=[sample.url for sample in usable[: LEARNT_FROM + TRIED_ON]],
        unread=[url for subcluster in subclusters for url in subcluster.unread][:200],
        families=sorted({subcluster.family for subcluster in subclusters if subcluster.count}),
        misleading_canonicals=any(sample.misleading_canonical for sample in samples),
    )


def _pooled_votes(subclusters: list[Subcluster]) -> list[Vote]:
    """Each layer votes as it did on most of the URLs. Those on which it did not count as zero."""
    total = max(1, sum(subcluster.count for subcluster in subclusters))
    pooled: dict[tuple[Layer, str], Vote] = {}
    weights: dict[tuple[Layer, str], float] = defaultdict(float)
    for subcluster in sorted(subclusters, key=lambda subcluster: -subcluster.count):
        for vote in subcluster.votes:
            pooled.setdefault((vote.layer, vote.content_type), vote)
            weights[vote.layer, vote.content_type] += vote.confidence * subcluster.count / total
    winners = {key[0]: key for key in sorted(weights, key=weights.__getitem__)}
    return [
        pooled[key].model_copy(update={"confidence": round(weights[key], 3)})
        for _, key in sorted(winners.items())
    ]


def near_duplicates(samples: list[Sample]) -> list[Gap]:
    """Only reported: which of two such pages matters is for the site's owner to say."""
    distinct = list({sample.url: sample for sample in samples if sample.sketch and sample.indexable}.values())
    repeats = {
        other.url: one.url
        for one, other in combinations(distinct[:COMPARED_SAMPLES], 2)
        if likeness(one.sketch, other.sketch) >= NEARLY_THE_SAME
    }
    if not repeats:
        return []
    url, original = next(iter(repeats.items()))
    return [Gap(kind="near_duplicate", about=original, url=url, count=len(repeats))]
