"""The learn stage: learns each group's extractor, and tries it."""

from collections.abc import Sequence

from crawler_factory.blueprint import Group
from crawler_factory.content import DOCUMENT, Page, bounded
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
    drafts, preflight = Drafts.of(job), job.session.preflight
    draft, languages = drafts.groups[index], preflight.languages if preflight else []
    visits = [job.pages.visit(url) for url in draft.samples]
    pages = [visit.page for visit in visits if visit.page]
    extractor, trial, held_out = learn_and_try(
        pages, draft.verdict.content_type, languages=languages, link_texts=drafts.link_texts
    )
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
    pages: list[Page],
    content_type: str,
    like: Extractor | None = None,
    *,
    languages: Sequence[str] = (),
    link_texts: dict[str, str] | None = None,
) -> tuple[Extractor, Trial, bool]:
    """Also says whether any pages could be held back for the trial."""
    # The first pages are those that show all of the group's parts, so the last are held back.
    kept = max(1, len(pages) - min(TRIED_ON, max(1, len(pages) * 2 // 5)))
    learnt_from, held_out = pages[:kept][:LEARNT_FROM], pages[kept:]
    if content_type == DOCUMENT:  # Nothing is learnt from them.
        learnt_from, held_out = [], pages
    # With no page to learn from, what comes out is the type's general extractor.
    extractor = learn_extractor(
        list(map(bounded, learnt_from)), content_type, like, languages=languages, link_texts=link_texts
    )
    return extractor, try_extractor(extractor, held_out or pages), bool(held_out)
