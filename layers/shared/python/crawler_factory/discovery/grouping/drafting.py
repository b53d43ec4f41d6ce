"""The classify stage: types every cluster with the site model, and drafts the groups and their routes."""

from crawler_factory.blueprint import Route
from crawler_factory.classify import trained_site_model
from crawler_factory.content import DOCUMENT, content_type_named
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.discovery.grouping.documents import draft_documents
from crawler_factory.discovery.grouping.groups import DraftGroup, draft_group, form_groups, near_duplicates
from crawler_factory.discovery.grouping.judging import judge_clusters
from crawler_factory.discovery.grouping.naming import category_name
from crawler_factory.discovery.grouping.outages import find_outages, set_aside
from crawler_factory.discovery.grouping.reading import all_samples
from crawler_factory.discovery.grouping.routes import routes_of, settle_rivals
from crawler_factory.discovery.grouping.sample_plan import SamplePlan
from crawler_factory.discovery.grouping.sampling import Fetched
from crawler_factory.discovery.grouping.second_opinion import ask_where_unsure
from crawler_factory.discovery.grouping.subclusters import Subcluster
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.discovery.outages.recorded import record_outages
from crawler_factory.job import Job


class Drafts(Model):
    groups: list[DraftGroup]
    names: dict[str, str]
    """For each content type, its category's."""
    routes: list[Route]
    gaps: list[Gap]
    kept: list[str] = []
    """The groups that go to the general index."""
    link_texts: dict[str, str] = {}
    """What the site calls its documents."""

    @classmethod
    def of(cls, job: Job) -> Drafts:
        return job.store.must_load(f"{job.results}/drafts", cls)


def classify_site(job: Job, deadline: Deadline) -> bool:
    """False if it is to be called again."""
    if job.store.read(f"{job.results}/drafts.json", 0, 1):
        return True
    if not job.store.read(f"{job.results}/profile.json", 0, 1):  # Format 1 did its sampling in this stage.
        job.update("classify", stage="sample")
        return False
    plan = SamplePlan.of(job)
    fetched = [Fetched.of(job, task) for task in range(len(plan.tasks))]
    tried = [attempt for each in fetched for attempt in each.tried]
    subclusters = judge_clusters(plan, tried, all_samples(job), trained_site_model())
    outages = find_outages(job, [fingerprint for each in fetched for fingerprint in each.fingerprints])
    set_aside(subclusters, outages)
    try:
        unanswered = ask_where_unsure(job, subclusters, deadline)
        documents = draft_documents(job, [each.documents for each in fetched], deadline)
    except OutOfTime:
        return False
    drafts = draft(SiteStructure.of(job).trees, subclusters)
    if documents.group:
        drafts.groups.append(documents.group)
        drafts.routes += documents.routes
        drafts.names[DOCUMENT], drafts.link_texts = content_type_named(DOCUMENT).label, documents.link_texts
    drafts.gaps += documents.gaps
    drafts.gaps += [gap for each in fetched for gap in each.gaps]
    drafts.gaps += [*unanswered, *(outage.as_gap() for outage in outages)]
    if plan.is_reduced:
        drafts.gaps.append(Gap(kind="few_samples"))
    record_outages(job, outages)
    job.store.save(f"{job.results}/drafts", drafts)
    return True


def draft(trees: list[PathTree], subclusters: list[Subcluster]) -> Drafts:
    for subcluster in subclusters:
        if subcluster.is_kept:  # The records of one index need one shape.
            subcluster.content_type = "listing"
    gaps = settle_rivals(subclusters)
    groups = form_groups(subclusters)
    kinds = {each.content_type: content_type_named(each.content_type) for each in subclusters}
    gaps += near_duplicates(
        [sample for each in subclusters if kinds[each.content_type].selected for sample in each.samples]
    )
    return Drafts(
        groups=[draft_group(name, same) for name, same in groups.items()],
        names={
            name: category_name(kind, [each for each in subclusters if each.content_type == name])
            for name, kind in kinds.items()
        },
        routes=routes_of(trees, groups),
        gaps=gaps,
        kept=[name for name, same in groups.items() if same[0].is_kept],
    )
