"""Puts together the subclusters that have one content type and one template, across sections."""

from collections import Counter, defaultdict
from itertools import combinations

from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import GREEN_FROM, YELLOW_FROM, Layer, Verdict, Vote
from crawler_factory.discovery.grouping.context import MANUALS, PROSE
from crawler_factory.discovery.grouping.samples import SAME_TEMPLATE, Sample, likeness, usual_template
from crawler_factory.discovery.grouping.sections import SAMPLES
from crawler_factory.discovery.grouping.subclusters import Subcluster, confidence_in

GROUPS_A_TYPE = 8
LEARNT_FROM = 8
TRIED_ON = 5
NEARLY_THE_SAME = 0.8
COMPARED_SAMPLES = 400
A_GUESS = 0.4
VOUCHED_FOR = 0.8
"""How much of a manual's confidence passes to a page for having its template."""


class DraftGroup(Model):
    """A group that has no extractor yet."""

    id: str
    url_count: int
    verdict: Verdict
    samples: list[str]
    unread: list[str]
    families: list[str]
    misleading_canonicals: bool


def lean_on_manuals(subclusters: list[Subcluster]) -> None:
    """A manual vouches for the doubtful pages that have its template, in whatever section they are."""
    manuals = [
        s
        for s in subclusters
        if s.content_type in MANUALS and s.count >= SAMPLES and s.confidence >= YELLOW_FROM
    ]
    manuals.sort(key=lambda manual: -manual.confidence)
    sizes: Counter[str] = Counter()
    for subcluster in subclusters:
        # The translations of a page count as one.
        if subcluster.whole:
            sizes[subcluster.content_type] += len(subcluster.whole)
        else:
            sizes[subcluster.content_type] += 1 if subcluster.is_single else subcluster.count
    for subcluster in subclusters:
        for manual in manuals:
            if (
                _may_be_part_of(subcluster, manual, sizes)
                and _template_likeness(subcluster, manual) >= SAME_TEMPLATE
            ):
                kind, confidence = manual.content_type, VOUCHED_FOR * manual.confidence
                because = f"has the template of the site's other {kind} pages"
                subcluster.content_type = kind
                subcluster.votes = [vote for vote in subcluster.votes if vote.layer < Layer.STRUCTURE]
                subcluster.votes.append(Vote.of(Layer.STRUCTURE, kind, confidence, because))
                break


def _may_be_part_of(subcluster: Subcluster, manual: Subcluster, sizes: Counter[str]) -> bool:
    if subcluster.content_type == manual.content_type:
        return subcluster.confidence < VOUCHED_FOR * manual.confidence
    if subcluster.content_type == "listing":  # It would be left out of the search.
        is_a_guess = subcluster.confidence < A_GUESS and not any(
            vote.content_type == "listing" for vote in subcluster.votes if vote.layer < Layer.STRUCTURE
        )
        return is_a_guess or (subcluster.count < SAMPLES and subcluster.confidence < YELLOW_FROM)
    if subcluster.content_type in PROSE:  # What a page is taken for when nothing marks it.
        return (
            subcluster.confidence < YELLOW_FROM
            and sizes[subcluster.content_type] < sizes[manual.content_type]
        )
    # A manual's page or two of questions and answers are not worth an index of their own.
    return (
        subcluster.content_type in MANUALS
        and sizes[subcluster.content_type] < SAMPLES
        and subcluster.confidence < GREEN_FROM
    )


def form_groups(subclusters: list[Subcluster]) -> dict[str, list[Subcluster]]:
    """A subcluster with too few pages to learn from joins the group that is most like it."""
    groups: dict[str, list[Subcluster]] = {}
    for subcluster in sorted(
        subclusters,
        key=lambda subcluster: (
            not subcluster.samples,
            -subcluster.count,
            subcluster.steps,
            subcluster.family,
        ),
    ):
        kin = {
            name: _fit(subcluster, same[0])
            for name, same in groups.items()
            if same[0].content_type == subcluster.content_type
        }
        name = max(kin, key=kin.__getitem__, default=None)
        stands_alone = (
            len(subcluster.samples) >= 3 and subcluster.count >= SAMPLES and len(kin) < GROUPS_A_TYPE
        )
        if name is None and not subcluster.count:
            continue
        if name is None or (stands_alone and kin[name] < SAME_TEMPLATE):
            name = f"{subcluster.content_type}-{len(kin) + 1}"
        groups.setdefault(name, []).append(subcluster)
    return groups


def _fit(subcluster: Subcluster, founder: Subcluster) -> float:
    """Doubtful pages are kept apart from sure ones, whose confidence would hide them from review."""
    if subcluster.confidence < YELLOW_FROM and founder.confidence >= GREEN_FROM:
        return 0
    return _template_likeness(subcluster, founder)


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
    content_type, votes = subclusters[0].content_type, _pooled_votes(subclusters)
    return DraftGroup(
        id=name,
        url_count=sum(subcluster.count for subcluster in subclusters),
        verdict=Verdict(
            content_type=content_type, confidence=confidence_in(content_type, votes), votes=votes
        ),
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
