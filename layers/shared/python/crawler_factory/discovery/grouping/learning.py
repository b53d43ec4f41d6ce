"""The steps after classification: form the groups, and learn each one's extractor."""

from crawler_factory.blueprint import Group, Route
from crawler_factory.content import Page, bounded, content_type_named
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.discovery.grouping.groups import (
    LEARNT_FROM,
    TRIED_ON,
    DraftGroup,
    draft_group,
    form_groups,
    lean_on_manuals,
    near_duplicates,
)
from crawler_factory.discovery.grouping.naming import category_name
from crawler_factory.discovery.grouping.outages import find_outages, set_aside
from crawler_factory.discovery.grouping.routes import routes_of, settle_rivals
from crawler_factory.discovery.grouping.subclusters import Judged
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.outages.recorded import record_outages
from crawler_factory.extract import Extractor, Trial, learn_extractor, try_extractor
from crawler_factory.job import Job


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
        subclusters = [subcluster for section in judged for subcluster in section.subclusters]
        outages = find_outages(
            job, [fingerprint for section in judged for fingerprint in section.fingerprints]
        )
        set_aside(subclusters, outages)
        lean_on_manuals(subclusters)
        gaps = [*(gap for section in judged for gap in section.gaps), *settle_rivals(subclusters)]
        gaps += [outage.as_gap() for outage in outages]
        groups = form_groups(subclusters)
        kinds = {
            subcluster.content_type: content_type_named(subcluster.content_type) for subcluster in subclusters
        }
        gaps += near_duplicates(
            [
                sample
                for subcluster in subclusters
                if kinds[subcluster.content_type].selected
                for sample in subcluster.samples
            ]
        )
        trees = SiteStructure.of(job).trees
        drafts = Drafts(
            groups=[draft_group(name, same) for name, same in groups.items()],
            names={
                name: category_name(
                    kind, [subcluster for subcluster in subclusters if subcluster.content_type == name]
                )
                for name, kind in kinds.items()
            },
            routes=routes_of(trees, groups),
            gaps=gaps,
        )
        record_outages(job, outages)
        job.store.save(f"{job.results}/drafts", drafts)
    return len(drafts.groups)


def learn_group(job: Job, index: int, _deadline: Deadline) -> bool:
    """Learn from some of the group's saved pages, and try the extractor on the others."""
    name = f"{job.results}/groups/{index}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    draft = job.store.must_load(f"{job.results}/drafts", Drafts).groups[index]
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
