"""The steps after classification: form the groups, and learn each one's extractor."""

from crawler_factory.blueprint import Group, Route
from crawler_factory.cascade.content import bounded
from crawler_factory.classify.grouping import (
    LEARNT_FROM,
    TRIED_ON,
    DraftGroup,
    draft_group,
    form_groups,
    lean_on_manuals,
    near_duplicates,
)
from crawler_factory.classify.naming import category_name
from crawler_factory.classify.outages import find_outages, set_aside
from crawler_factory.classify.routes import routes_of, settle_rivals
from crawler_factory.classify.shares import Judged
from crawler_factory.content_types import content_type_named
from crawler_factory.extract import Extractor, learn_extractor
from crawler_factory.extract.trial import Trial, try_extractor
from crawler_factory.job import Job
from crawler_factory.merge.grouping import Grouping
from crawler_factory.merge.outages import record_outages
from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap
from crawler_factory.pages.page import Page


class Drafts(Model):
    groups: list[DraftGroup]
    names: dict[str, str]
    """For each content type, its category's."""
    routes: list[Route]
    gaps: list[Gap]


def plan_groups(job: Job) -> int:
    """Returns the number of groups."""
    if not (drafts := job.store.load(f"{job.results}/drafts", Drafts)):
        folder = f"{job.results}/judged"
        judged = [
            job.store.must_load(f"{folder}/{name.removesuffix('.json')}", Judged)
            for name in job.store.names(folder)
        ]
        shares = [share for section in judged for share in section.shares]
        outages = find_outages(job, [look for section in judged for look in section.looks])
        set_aside(shares, outages)
        lean_on_manuals(shares)
        gaps = [*(gap for section in judged for gap in section.gaps), *settle_rivals(shares)]
        gaps += [outage.as_gap() for outage in outages]
        groups = form_groups(shares)
        kinds = {share.content_type: content_type_named(share.content_type) for share in shares}
        gaps += near_duplicates(
            [sample for share in shares if kinds[share.content_type].selected for sample in share.samples]
        )
        trees = Grouping.of(job).trees
        drafts = Drafts(
            groups=[draft_group(name, same) for name, same in groups.items()],
            names={
                name: category_name(kind, [share for share in shares if share.content_type == name])
                for name, kind in kinds.items()
            },
            routes=routes_of(trees, groups),
            gaps=gaps,
        )
        record_outages(job, outages)
        job.store.save(f"{job.results}/drafts", drafts)
    job.update("classify", stage="learn")
    return len(drafts.groups)


def learn_group(job: Job, index: int) -> None:
    """Learn from some of the group's saved pages, and try the extractor on the others."""
    name = f"{job.results}/groups/{index}"
    if job.store.read(f"{name}.json", 0, 1):
        return
    draft = job.store.must_load(f"{job.results}/drafts", Drafts).groups[index]
    visits = [job.pages.visit(url) for url in draft.samples]
    pages = [visit.page for visit in visits if visit.page]
    extractor, trial, held_out = learn_and_try(pages, draft.verdict.content_type)
    group = Group(
        **dict(draft),
        extractor=extractor,
        trial=trial,
        held_out=held_out,
        client_rendered=any(visit.facts.client_rendered for visit in visits),
        tdm_reserved=any(visit.facts.tdm_reserved for visit in visits),
    )
    job.store.save(name, group)


def learn_and_try(
    pages: list[Page], content_type: str, like: Extractor | None = None
) -> tuple[Extractor, Trial, bool]:
    """Also says whether any pages could be held back for the trial."""
    # The first pages are those that show all of the group's parts, so the last are held back.
    kept = max(1, len(pages) - min(TRIED_ON, max(1, len(pages) * 2 // 5)))
    learnt_from, held_out = pages[:kept][:LEARNT_FROM], pages[kept:]
    # With no page to learn from, what comes out is the type's general extractor.
    extractor = learn_extractor(list(map(bounded, learnt_from)), content_type, like)
    return extractor, try_extractor(extractor, held_out or pages), bool(held_out)
