"""The learn stage: learns each group's extractor, and tries it."""

from crawler_factory.blueprint import Group
from crawler_factory.content import Page, bounded
from crawler_factory.core.deadline import Deadline
from crawler_factory.discovery.grouping.drafting import Drafts
from crawler_factory.discovery.grouping.groups import LEARNT_FROM, TRIED_ON
from crawler_factory.extract import Extractor, Trial, learn_extractor, try_extractor
from crawler_factory.job import Job


def plan_learning(job: Job) -> int:
    return len(Drafts.of(job).groups)


def learn_group(job: Job, index: int, _deadline: Deadline) -> bool:
    """Learn from some of the group's saved pages, and try the extractor on the others."""
    name = f"{job.results}/groups/{index}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    draft = Drafts.of(job).groups[index]
    visits = [job.pages.visit(url) for url in draft.samples]
    pages = [visit.page for visit in visits if visit.page]
    extractor, trial, held_out = learn_and_try(pages, draft.verdict.content_type)
    group = Group(
        **dict(draft),
        extractor=extractor,
        trial=trial,
        held_out=held_out,
        client_rendered=any(visit.is_client_rendered for visit in visits),
        tdm_reserved=any(visit.html.tdm_reserved for visit in visits if visit.html),
    )
    job.store.save(name, group)
    return True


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
