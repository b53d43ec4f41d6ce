"""Gives each cluster a content type from its samples' scores, and splits the clusters that have several."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile
from statistics import mean

from crawler_factory.classify import SiteModel, judge
from crawler_factory.content import content_types
from crawler_factory.core.verdict import GREEN_FROM, Layer, Vote
from crawler_factory.discovery.grouping.manuals import favour_the_manual
from crawler_factory.discovery.grouping.outages import vote_by_address
from crawler_factory.discovery.grouping.sample_plan import SamplePlan, is_at_the_top, paths_of
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.grouping.sampling import Tried
from crawler_factory.discovery.grouping.subclusters import UNSURE, Subcluster
from crawler_factory.discovery.inventory.census import Cluster
from crawler_factory.discovery.inventory.tree import Path
from crawler_factory.urls import named

ODD_ONE_OUT = 3
"""How many times likelier than its folder's type another must be, for a page to be set apart."""
MINORITY = 0.15
MOST_OF_A_CLUSTER = 0.75
FEW_PAGES = 40
SURE_TO_ADD_NOTHING = 0.9
OWN_TEXT, OWN_TEXT_UNDER_OWN_TITLE = 100, 30
"""Characters that make a doubtful listing worth a place in the search."""
DOUBT_OF_ONE_PAGE = 0.13
"""The model is too sure of a page that has no like. It is right about those that have several."""
KEPT_SHARE = 0.25
UNREAD_KEPT = 20


@dataclass
class _Sampled:
    cluster: Cluster
    paths: dict[Path, list[str]]
    samples: dict[Path, Sample]
    tried: dict[Path, Tried]


def judge_clusters(
    plan: SamplePlan, tried: list[Tried], samples: list[Sample], model: SiteModel
) -> list[Subcluster]:
    for sample, scores in zip(samples, model.probabilities([each.in_site for each in samples]), strict=True):
        sample.scores = scores
    favour_the_manual(samples)
    clusters = [
        _Sampled(cluster, paths_of(cluster, plan.trees[cluster.tree]), {}, {}) for cluster in plan.clusters
    ]
    by_url = {sample.url: sample for sample in samples}
    for attempt in tried:
        each = clusters[attempt.cluster]
        path = plan.trees[each.cluster.tree].path_of(attempt.url)
        each.tried[path] = attempt
        if attempt.url in by_url:
            each.samples[path] = by_url[attempt.url]
    seen: list[Subcluster] = []
    for each in clusters:
        parts = _split(each) if each.samples else []
        witnesses = Counter(part.content_type for part in parts for _ in part.samples)
        for part in parts:
            _weigh(part, witnesses[part.content_type], model)
        seen += parts
    subclusters = seen + [_unseen(each, seen) for each in clusters if not each.samples]
    if plan.is_reduced:
        for subcluster in subclusters:
            subcluster.confidence = min(subcluster.confidence, GREEN_FROM - 0.01)
    return subclusters


def _best(scores: dict[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def _main_type(each: _Sampled, fair: list[Sample]) -> str:
    """The type that the cluster's pattern leads to, and so that of tomorrow's page."""
    scores = {name: mean(sample.scores[name] for sample in fair) for name in fair[0].scores}
    main = _best(scores)
    if not is_at_the_top(each.cluster) or not each.cluster.is_whole or len(each.tried) < len(each.paths):
        return main
    # Every page has been read and can be named, so the pattern is free to stand for a plain page.
    are_one_offs = len(each.paths) <= FEW_PAGES and (scores[main] < MOST_OF_A_CLUSTER or len(each.paths) < 5)
    return "marketing" if are_one_offs or not content_types()[main].selected else main


def _split(each: _Sampled) -> list[Subcluster]:
    cluster = each.cluster
    fair = {path: sample for path, sample in each.samples.items() if sample.is_fair} or each.samples
    main = _main_type(each, list(fair.values()))
    lead = 1 if is_at_the_top(cluster) else ODD_ONE_OUT
    odd = {
        path: _best(sample.scores)
        for path, sample in each.samples.items()
        if max(sample.scores.values()) > sample.scores[main] * lead
    }
    base = Subcluster(
        tree=cluster.tree, steps=cluster.steps, family=cluster.family, content_type=main, count=cluster.count
    )
    subclusters = [
        base.model_copy(
            update={
                "steps": tuple(map(named, path)),
                "content_type": content_type,
                "count": len(each.paths[path]),
                "samples": [each.samples[path]],
                "unread": [url for url in each.paths[path] if url != each.samples[path].url],
                "is_single": True,
            }
        )
        for path, content_type in odd.items()
    ]
    unread = [urls[0] for path, urls in each.paths.items() if path not in each.tried]
    left = cluster.count - sum(len(each.paths[path]) for path in each.samples)
    for content_type, found in Counter(odd[path] for path in odd if path in fair).items():
        if unread and found >= 2 and found / len(fair) >= MINORITY:
            samples = [each.samples[path] for path in odd if odd[path] == content_type]
            update = {"content_type": content_type, "count": left * found // len(fair), "samples": samples}
            subclusters.append(base.model_copy(update=update | {"is_minority": True}))
    base.count -= sum(subcluster.count for subcluster in subclusters)
    base.samples = [sample for path, sample in each.samples.items() if path not in odd]
    base.unread = unread[:UNREAD_KEPT]
    base.whole = [path for path in each.paths if path not in odd] if cluster.is_whole else None
    if unread:  # Its unread pages are as mixed as the sample was.
        base.purity = 1 - sum(1 for path in odd if path in fair) / len(fair) * left / max(1, base.count, left)
    return [base, *subclusters]


def _weigh(subcluster: Subcluster, witnesses: int, model: SiteModel) -> None:
    """Sets its confidence, the votes to show, and whether it is kept.

    `witnesses` is how many samples of its cluster have its type.
    """
    if not (samples := subcluster.samples):
        return
    content_type = subcluster.content_type
    probability = mean(sample.scores[content_type] for sample in samples)
    subcluster.confidence = model.confidence(
        probability * subcluster.purity * (1 - DOUBT_OF_ONE_PAGE / witnesses)
    )
    votes = [
        vote
        for vote in judge([sample.in_site.reading for sample in samples]).votes
        if vote.layer < Layer.STRUCTURE
    ]
    because = _strongest_hints(samples, content_type, model)
    subcluster.votes = [*votes, Vote.of(Layer.STRUCTURE, content_type, subcluster.confidence, because)]
    if not content_types()[content_type].selected:
        # Many addresses may show one login form, with a sentence that looks like each page's own.
        times_seen = Counter(sample.excerpt for sample in samples)
        kept = sum(
            times_seen[each.excerpt] == 1 and _may_add_something(each, content_type) for each in samples
        )
        subcluster.is_kept = kept >= KEPT_SHARE * len(samples)


def _may_add_something(sample: Sample, content_type: str) -> bool:
    if not sample.indexable or sample.scores[content_type] >= SURE_TO_ADD_NOTHING:
        return False
    if any(
        vote.layer == Layer.CMS and vote.content_type == content_type for vote in sample.in_site.reading.votes
    ):
        return False
    is_a_list_or_a_form = sample.in_site.list_items or "inputs" in sample.in_site.features
    if not is_a_list_or_a_form:
        return sample.in_site.own_text > 0
    has_own_title = "shares_its_title" not in sample.in_site.features
    return sample.in_site.own_text >= (OWN_TEXT_UNDER_OWN_TITLE if has_own_title else OWN_TEXT)


def _strongest_hints(samples: list[Sample], content_type: str, model: SiteModel) -> str:
    """Those that the other layers do not show already."""
    weights: dict[str, float] = defaultdict(float)
    for sample in samples:
        for hint in sample.in_site.hints:
            if hint.content_type == content_type and not hint.source.startswith(
                ("clue_", "plain_", "page_model")
            ):
                weight = sum(
                    each.of_source(hint.source, content_type) for each in (model.own, model.of_peers)
                )
                weights[hint.because] += weight * hint.strength / len(samples)
    strongest = [
        because
        for because in sorted(weights, key=lambda because: -weights[because])[:3]
        if weights[because] > 0.3
    ]
    return (
        ", ".join(strongest)
        or f"its layout and its place in the site are most like those of {content_type} pages"
    )


def _unseen(each: _Sampled, seen: list[Subcluster]) -> Subcluster:
    """A cluster with no live sample takes after its nearest neighbour, or else goes by its address."""
    cluster = each.cluster

    def nearness(other: Subcluster) -> tuple[int, bool, int]:
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(other.steps, cluster.steps, strict=False))
        return len(list(shared)), len(other.steps) == len(cluster.steps), other.count

    neighbours = [
        other
        for other in seen
        if not (other.is_single or other.is_minority)
        and other.count > 1
        and other.steps[:1] == cluster.steps[:1]
    ]
    are_copies = bool(each.tried) and all(attempt.is_copy for attempt in each.tried.values())
    if are_copies:
        vote = Vote.of(
            Layer.URL, "utility", 0.8, "only leads to another page, by a redirect or its canonical"
        )
    elif neighbours:
        nearest = max(neighbours, key=nearness)
        vote = Vote.of(
            Layer.URL,
            nearest.content_type,
            nearest.confidence * 0.8,
            "is beside such pages; none of it was read",
        )
    else:
        vote = vote_by_address(cluster.sample[0], cluster.family)
    is_gone = bool(each.tried) and all(attempt.is_gone for attempt in each.tried.values())
    if is_gone and all(other.content_type != vote.content_type for other in seen):
        vote = Vote.of(Layer.URL, "marketing", UNSURE, "answers that there is no such page")
    return Subcluster(
        tree=cluster.tree,
        steps=cluster.steps,
        family=cluster.family,
        content_type=vote.content_type,
        count=cluster.count,
        unread=cluster.sample[:UNREAD_KEPT],
        whole=list(each.paths) if cluster.is_whole else None,
        votes=[vote],
        confidence=vote.confidence,
        is_gone=is_gone,
    )
