"""The classify step: gives each cell of a section a content type, and splits the cells that have several."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from crawler_factory.cascade import read_page
from crawler_factory.classify.samples import Sample
from crawler_factory.classify.sampling import Sampled, Sampler
from crawler_factory.classify.sections import Section
from crawler_factory.deadline import Deadline, OutOfTime
from crawler_factory.job import Job
from crawler_factory.merge.tree import Path
from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap, fold_gaps
from crawler_factory.models.pattern import named
from crawler_factory.models.verdict import Vote
from crawler_factory.pages.page import Page

URL_LAYER = 2
SECTION_WEIGHT = 0.75
"""How many pages' worth the rest of its section says about a cell."""
ODD_ONE_OUT = 12
"""How many times likelier than its cell's type another must be, for a page to be set apart."""
MINORITY = 0.15


class Share(Model):
    """Some or all of a cell's URLs, of one content type."""

    tree: int
    steps: Path
    family: str
    content_type: str
    count: int
    samples: list[Sample] = []
    unread: list[str] = []
    whole: list[Path] | None = None
    """Every path in it, if there are few."""
    is_single: bool = False
    """One page and its translations, set apart from its cell."""
    is_minority: bool = False
    """Mixed in with the cell's other pages, so that its count is an estimate."""
    selector: str | None = None
    """What tells its pages from those of another type at the same node."""
    votes: list[Vote] = []
    """What there is to go by when no page could be read."""


class Judged(Model):
    shares: list[Share]
    gaps: list[Gap]


def classify_section(job: Job, index: int, deadline: Deadline) -> bool:
    """False if time ran out. The pages fetched so far are saved."""
    name = f"{job.results}/judged/{index}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    section = job.store.must_load(f"{job.results}/sections/{index}", Section)
    sampler = Sampler(job, section, deadline)
    try:
        sampler.run()
    except OutOfTime:
        return False
    usual = {} if section.is_top else _mean_scores((each.cell.count, each) for each in sampler.cells)
    shares = [share for each in sampler.cells if each.samples for share in _split(each, usual, section)]
    shares += [_unseen(each, shares) for each in sampler.cells if not each.samples]
    job.store.save(name, Judged(shares=shares, gaps=fold_gaps(sampler.gaps)))
    return True


def _mean_scores(weighted: Iterable[tuple[float, Sampled]]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for weight, each in weighted:
        for sample in each.samples.values():
            for content_type, score in sample.reading.scores.items():
                totals[content_type] += weight * score / len(each.samples)
    whole = sum(totals.values())
    return {content_type: total / whole for content_type, total in totals.items()}


def _split(each: Sampled, usual: dict[str, float], section: Section) -> list[Share]:
    cell, scores = each.cell, _mean_scores([(1, each)])
    main = max(
        scores, key=lambda kind: scores[kind] * len(each.samples) + SECTION_WEIGHT * usual.get(kind, 0)
    )
    one_offs = section.is_top and each.is_small and scores[main] < 0.75
    odd: dict[Path, str] = {}
    for path, sample in each.samples.items():
        own = sample.reading.scores
        best = max(own, key=own.__getitem__)
        if best != main and len(each.paths) > 1 and own[best] >= own[main] * (1 if one_offs else ODD_ONE_OUT):
            odd[path] = best
    base = Share(tree=cell.tree, steps=cell.steps, family=cell.family, content_type=main, count=cell.count)
    shares = [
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
    left = cell.count - sum(len(each.paths[path]) for path in each.samples)
    for content_type, found in Counter(odd.values()).items():
        if unread and found >= 2 and found / len(each.samples) >= MINORITY:
            samples = [each.samples[path] for path in odd if odd[path] == content_type]
            update = {
                "content_type": content_type,
                "count": left * found // len(each.samples),
                "samples": samples,
            }
            shares.append(base.model_copy(update=update | {"is_minority": True}))
    base.count -= sum(share.count for share in shares)
    base.samples = [sample for path, sample in each.samples.items() if path not in odd]
    base.unread = unread[:20]
    base.whole = [path for path in each.paths if path not in odd] if cell.is_whole else None
    return [base, *shares] if base.count else shares


def _unseen(each: Sampled, seen: list[Share]) -> Share:
    """A cell with no live sample takes after its nearest neighbour, or else goes by its address."""
    cell = each.cell

    def nearness(share: Share) -> tuple[int, bool, int]:
        common = next(
            (i for i, (a, b) in enumerate(zip(share.steps, cell.steps, strict=False)) if a != b), None
        )
        return (
            min(len(share.steps), len(cell.steps)) if common is None else common,
            len(share.steps) == len(cell.steps),
            share.count,
        )

    share = Share(
        tree=cell.tree, steps=cell.steps, family=cell.family, content_type="utility", count=cell.count
    )
    share.unread, share.whole = cell.sample[:20], list(each.paths) if cell.is_whole else None
    neighbours = [other for other in seen if not (other.is_single or other.is_minority) and other.count > 1]
    if each.moved and each.moved == len(each.tried):
        because = "redirects to another page"
        share.votes = [
            Vote(layer=URL_LAYER, name="URL pattern", content_type="utility", confidence=0.8, because=because)
        ]
    elif neighbours:
        share.content_type = max(neighbours, key=nearness).content_type
    else:
        votes = read_page(Page(cell.sample[0], b""), sitemap=f"/{cell.family}").votes
        share.votes = [vote for vote in votes if vote.layer == URL_LAYER]
        share.content_type = share.votes[0].content_type
    return share
