"""The classify step: gives each cluster of a section a content type, or splits it if it has several."""

import math
from collections import Counter
from itertools import takewhile

from crawler_factory.classify import AGREEMENT_ALLOWANCE, judge
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import fold_gaps
from crawler_factory.core.verdict import Layer, Vote
from crawler_factory.discovery.grouping.context import MANUALS, best, mean_scores, put_in_context
from crawler_factory.discovery.grouping.outages import vote_by_address
from crawler_factory.discovery.grouping.sampling import Sampled, Sampler
from crawler_factory.discovery.grouping.second_opinion import ask_where_unsure
from crawler_factory.discovery.grouping.sections import SAMPLES, Section
from crawler_factory.discovery.grouping.subclusters import Judged, Subcluster
from crawler_factory.discovery.inventory.tree import Path
from crawler_factory.job import Job
from crawler_factory.urls import ANY, named

ODD_ONE_OUT = 12
"""How many times likelier than its cluster's type another must be, for a page to be set apart."""
ODD_ONE_IN_A_MENU = 2
MINORITY = 0.15
WITNESSES = 2.5
"""The most that any number of pages count for. Those of one template tend to be misread together."""


def classify_section(job: Job, index: int, deadline: Deadline) -> bool:
    """False if time ran out. The pages fetched so far are saved."""
    name = f"{job.results}/judged/{index}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    section = job.store.must_load(f"{job.results}/sections/{index}", Section)
    sampler = Sampler(job, section, deadline)
    try:
        sampler.run()
        put_in_context(section, sampler.clusters)
        subclusters = [
            subcluster for each in sampler.clusters if each.samples for subcluster in _split(each, section)
        ]
        for subcluster in subclusters:
            subcluster.votes = _votes_on(
                subcluster, are_alike=not (section.is_top and subcluster.content_type == "marketing")
            )
        gaps = sampler.gaps + ask_where_unsure(job, subclusters, deadline)
    except OutOfTime:
        return False
    subclusters += [_unseen(each, subclusters) for each in sampler.clusters if not each.samples]
    job.store.save(
        name, Judged(subclusters=subclusters, gaps=fold_gaps(gaps), fingerprints=sampler.fingerprints)
    )
    return True


def _split(each: Sampled, section: Section) -> list[Subcluster]:
    fair = {path: sample for path, sample in each.samples.items() if path not in each.picked} or each.samples
    cluster, scores = each.cluster, mean_scores(list(fair.values()))
    main = best(scores)
    are_one_offs = section.is_top and each.is_small and cluster.steps == (ANY,)
    are_one_offs &= scores[main] < 0.75 or len(each.paths) < SAMPLES
    are_one_offs &= main not in MANUALS or scores[main] < 0.5
    if are_one_offs:  # Whatever they are, tomorrow's page beside them is most likely a plain one.
        main = "marketing"
    odd: dict[Path, str] = {}
    in_menu = {section.tree.path_of(url) for url in section.menu}
    for path, sample in each.samples.items():
        own = best(sample.scores)
        lead = ODD_ONE_IN_A_MENU if path in in_menu else ODD_ONE_OUT
        if are_one_offs:
            lead = 1
        if own != main and sample.scores[own] >= sample.scores[main] * lead:
            odd[path] = own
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
                "unread": each.paths[path][1:],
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
            update = {
                "content_type": content_type,
                "count": left * found // len(fair),
                "samples": samples,
            }
            subclusters.append(base.model_copy(update=update | {"is_minority": True}))
    base.count -= sum(subcluster.count for subcluster in subclusters)
    base.samples = [sample for path, sample in each.samples.items() if path not in odd]
    base.unread = unread[:20]
    base.whole = [path for path in each.paths if path not in odd] if cluster.is_whole else None
    return [base, *subclusters]


def _votes_on(subcluster: Subcluster, *, are_alike: bool) -> list[Vote]:
    """The cascade's votes on the sample. Layer 7's is made anew, from the scores in their context."""
    if not (samples := subcluster.samples):
        return []
    *votes, structure = judge([sample.reading for sample in samples]).votes
    agreeing = sum(best(sample.scores) == subcluster.content_type for sample in samples) / len(samples)
    doubt = 1 - mean_scores(samples)[subcluster.content_type]
    witnesses = min(WITNESSES, math.sqrt(len(samples))) if are_alike and agreeing >= 0.8 else 1
    # Pages that each only half look the part add little to one another.
    witnesses = 1 + (witnesses - 1) * min(1, max(0, (0.55 - doubt) / 0.25))
    structure.confidence = round(AGREEMENT_ALLOWANCE * (1 - doubt**witnesses), 3)
    if structure.content_type != subcluster.content_type:
        context = next(filter(None, (sample.context for sample in samples)), None)
        structure.because = context or f"on the whole its pages are most like {subcluster.content_type} pages"
        structure.content_type = subcluster.content_type
    return [*votes, structure]


def _unseen(each: Sampled, seen: list[Subcluster]) -> Subcluster:
    """A cluster with no live sample takes after its nearest neighbour, or else goes by its address."""
    cluster = each.cluster

    def nearness(other: Subcluster) -> tuple[int, bool, int]:
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(other.steps, cluster.steps, strict=False))
        return len(list(shared)), len(other.steps) == len(cluster.steps), other.count

    neighbours = [other for other in seen if not (other.is_single or other.is_minority) and other.count > 1]
    if each.copies and each.copies == len(each.tried):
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
    return Subcluster(
        tree=cluster.tree,
        steps=cluster.steps,
        family=cluster.family,
        content_type=vote.content_type,
        count=cluster.count,
        unread=cluster.sample[:20],
        whole=list(each.paths) if cluster.is_whole else None,
        votes=[vote],
    )
