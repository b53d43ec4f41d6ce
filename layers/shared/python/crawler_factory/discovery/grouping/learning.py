"""The learn stage: learns each group's extractor, and tries it."""

from collections.abc import Sequence

from crawler_factory.blueprint import Group, Router
from crawler_factory.classify import SiteProfile
from crawler_factory.content import DOCUMENT, Page, bounded
from crawler_factory.core.deadline import Deadline
from crawler_factory.discovery.grouping.drafting import Drafts
from crawler_factory.discovery.grouping.groups import LEARNT_FROM, TRIED_ON
from crawler_factory.extract import NOTHING_KNOWN, Extractor, KnownText, Trial, learn_extractor, try_extractor
from crawler_factory.fetching import Visit, WebPage, is_indexable
from crawler_factory.job import Job
from crawler_factory.urls import spellings_of

CANONICALS_TRIED = 2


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
        pages,
        draft.verdict.content_type,
        languages=languages,
        link_texts=drafts.link_texts,
        known=KnownText(site_chrome(job)),
    )
    if draft.misleading_canonicals and _has_sound_canonicals(job, Router(drafts.routes), draft.id, visits):
        draft.misleading_canonicals = False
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


def site_chrome(job: Job) -> frozenset[int]:
    """In all its languages. A session of format 1 has no profile, and so none."""
    profile = job.store.load(f"{job.results}/profile", SiteProfile) or SiteProfile()
    return frozenset[int]().union(*profile.chrome.values())


def _has_sound_canonicals(job: Job, router: Router, group: str, visits: list[Visit]) -> bool:
    """Algolia follows a canonical. That is right if each leads to a page of its own, in the same group."""
    pages = [html for seen in visits if (html := seen.html) and html.canonical not in (None, html.url)]
    named = [
        html.canonical if html.canonical in spellings_of(html.url) else html.original(job.scope)
        for html in pages
    ]
    originals = {url for url in named if url and router.group_among(url, [group])}
    if not originals or len(originals) < len(named):
        return False
    tried = (job.pages.visit(url).html for url in sorted(originals)[:CANONICALS_TRIED])
    return all(
        isinstance(html, WebPage)
        and is_indexable(html)
        and html.url in originals
        and html.canonical in (None, html.url)
        for html in tried
    )


def learn_and_try(
    pages: list[Page],
    content_type: str,
    like: Extractor | None = None,
    *,
    languages: Sequence[str] = (),
    link_texts: dict[str, str] | None = None,
    known: KnownText = NOTHING_KNOWN,
) -> tuple[Extractor, Trial, bool]:
    """Also says whether any pages could be held back for the trial."""
    # The first pages are those that show all of the group's parts, so the last are held back.
    kept = max(1, len(pages) - min(TRIED_ON, max(1, len(pages) * 2 // 5)))
    learnt_from, held_out = pages[:kept][:LEARNT_FROM], pages[kept:]
    if content_type == DOCUMENT:  # Nothing is learnt from them.
        learnt_from, held_out = [], pages
    # With no page to learn from, what comes out is the type's general extractor.
    extractor = learn_extractor(
        list(map(bounded, learnt_from)),
        content_type,
        like,
        languages=languages,
        link_texts=link_texts,
        known=known,
    )
    return extractor, try_extractor(extractor, held_out or pages), bool(held_out)
