"""The read stage: reads each sampled page in the light of the site's profile. It makes no request."""

from crawler_factory.classify import Features, SiteProfile, read_in_site, scaled
from crawler_factory.content import bounded
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.model import Model
from crawler_factory.discovery.grouping.sample_plan import SamplePlan
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.grouping.sampling import Fetched
from crawler_factory.discovery.inventory.census import Cluster
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.fetching import Html
from crawler_factory.job import Job
from crawler_factory.urls import names_in, step_matches


class _Samples(Model):
    samples: list[Sample] = []


def plan_reading(job: Job) -> int:
    return len(SamplePlan.of(job).tasks)


def read_samples(job: Job, task: int, _deadline: Deadline) -> bool:
    name = f"{job.results}/samples/{task}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    plan, profile = SamplePlan.of(job), job.store.must_load(f"{job.results}/profile", SiteProfile)
    read = _Samples()
    for tried in Fetched.of(job, task).tried:
        visit = job.pages.saved(tried.url) if tried.is_live else None
        if not (visit and visit.page and isinstance(visit.result, Html)):
            continue
        cluster, page = plan.clusters[tried.cluster], bounded(visit.page)
        origin, path = plan.trees[cluster.tree].area.origin, plan.trees[cluster.tree].path_of(tried.url)
        if "?" in "".join(cluster.steps[-1:]):  # The query names a section, as a folder would.
            path = (*path[:-1], cluster.steps[-1], path[-1])
        in_site, content = read_in_site(
            page,
            profile,
            sitemap=None if cluster.family == UNLISTED else f"{origin}/{cluster.family}",
            cluster=tried.cluster,
            section=path[0] if len(path) > 1 else "",
            place=_place_of(path, cluster, plan.clusters),
        )
        read.samples.append(Sample.of(visit.result, page, in_site, content, is_fair=tried.is_fair))
    job.store.save(name, read)
    return True


def all_samples(job: Job) -> list[Sample]:
    tasks = range(plan_reading(job))
    return [
        sample
        for task in tasks
        for sample in job.store.must_load(f"{job.results}/samples/{task}", _Samples).samples
    ]


def _place_of(path: tuple[str, ...], cluster: Cluster, clusters: list[Cluster]) -> Features:
    below = sum(other.count for other in clusters if other.tree == cluster.tree and _is_below(other, path))
    return {
        "is_home": float(not path),
        "is_at_the_top": float(len(path) == 1),
        "is_among_few_at_the_top": 1 - scaled(cluster.count, 200) if len(path) == 1 else 0,
        "depth": scaled(len(path), 5),
        "has_pages_below": float(bool(path and below)),
        "pages_below": scaled(below, 100) if path else 0,
        "cluster_size": scaled(cluster.count - 1, 100),
        "is_alone": float(cluster.count == 1),
    }


def _is_below(cluster: Cluster, path: tuple[str, ...]) -> bool:
    """Only under a folder that has the page's own name: a wildcard's URLs may belong to its neighbours."""
    if not path or len(cluster.steps) <= len(path) or not names_in(cluster.steps[len(path) - 1]):
        return False
    stems = [*path[:-1], path[-1].removesuffix(".html").removesuffix(".htm")]
    return all(step_matches(step, segment) for step, segment in zip(cluster.steps, stems, strict=False))
