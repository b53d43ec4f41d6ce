"""Puts together the shares that have one content type and one template, across sections."""

from collections import Counter

from crawler_factory.cascade import aggregate, judge
from crawler_factory.classify.judging import Share
from crawler_factory.classify.samples import SAME_TEMPLATE, Sample, likeness
from crawler_factory.classify.sections import SAMPLES
from crawler_factory.models.base import Model
from crawler_factory.models.verdict import Verdict

GROUPS_A_TYPE = 8
UNSURE = 0.3
LEARNT_FROM = 8
TRIED_ON = 5


class DraftGroup(Model):
    """A group that has no extractor yet."""

    id: str
    url_count: int
    verdict: Verdict
    samples: list[str]
    unread: list[str]
    families: list[str]
    misleading_canonicals: bool


def form_groups(shares: list[Share]) -> dict[str, list[Share]]:
    """A template with too few pages to learn from joins the group that is most like it."""
    groups: dict[str, list[Share]] = {}
    templates: dict[str, frozenset[str]] = {}
    for share in sorted(
        shares, key=lambda share: (not share.samples, -share.count, share.steps, share.family)
    ):
        template = _usual_template(share.samples)
        kin = [name for name, same in groups.items() if same[0].content_type == share.content_type]
        name = max(
            kin, key=lambda name: likeness(templates[name], template) if share.samples else 0, default=None
        )
        stands_alone = len(share.samples) >= 3 and share.count >= SAMPLES and len(kin) < GROUPS_A_TYPE
        if name is None or (stands_alone and likeness(templates[name], template) < SAME_TEMPLATE):
            name = f"{share.content_type}-{len(kin) + 1}"
            templates[name] = template
        groups.setdefault(name, []).append(share)
    return groups


def _usual_template(samples: list[Sample]) -> frozenset[str]:
    counts = Counter(name for sample in samples for name in sample.template)
    return frozenset(name for name, count in counts.items() if count * 2 > len(samples))


def draft_group(name: str, shares: list[Share]) -> DraftGroup:
    # The shares take turns, the largest first and most often, so that a few samples show them all.
    ranked = [
        ((turn + 1) / max(1, share.count) ** 0.5, sample)
        for share in shares
        for turn, sample in enumerate(share.samples)
    ]
    samples = list({sample.url: sample for _, sample in sorted(ranked, key=lambda pair: pair[0])}.values())
    usable = [sample for sample in samples if sample.indexable] or samples
    return DraftGroup(
        id=name,
        url_count=sum(share.count for share in shares),
        verdict=_verdict(shares, samples),
        samples=[sample.url for sample in usable[: LEARNT_FROM + TRIED_ON]],
        unread=[url for share in shares for url in share.unread][:200],
        families=sorted({share.family for share in shares}),
        misleading_canonicals=any(sample.misleading_canonical for sample in samples),
    )


def _verdict(shares: list[Share], samples: list[Sample]) -> Verdict:
    """The cascade's, on the group's own sample. A type that it does not back is shown as unsure."""
    content_type = shares[0].content_type
    votes = (
        judge([sample.reading for sample in samples[: LEARNT_FROM + TRIED_ON]]).votes
        if samples
        else shares[0].votes
    )
    backing = [vote for vote in votes if vote.content_type == content_type]
    confidence = aggregate(backing).confidence if backing else UNSURE
    return Verdict(
        content_type=content_type, confidence=confidence if samples else min(confidence, 0.5), votes=votes
    )
