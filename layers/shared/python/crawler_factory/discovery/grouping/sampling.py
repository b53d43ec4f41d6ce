"""The sample stage: fetches the planned pages, and then works out the site's profile from all of them."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from crawler_factory.classify import PageSummary, SiteProfile
from crawler_factory.content import bounded, document_links
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.model import Model
from crawler_factory.discovery.grouping.sample_plan import Draw, SamplePlan
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.outages.fingerprints import Fingerprint, fingerprint_of
from crawler_factory.fetching import Failure, Visit
from crawler_factory.job import Job
from crawler_factory.urls import without_index_file

FETCHES_AT_ONCE = 5


class Tried(NamedTuple):
    cluster: int
    url: str
    is_fair: bool
    is_live: bool
    """Whether it gave a page of its own."""
    is_copy: bool
    """Whether it only led to another page, by a redirect or its canonical."""
    is_gone: bool = False


class Fetched(Model):
    """What one task fetched."""

    tried: list[Tried] = []
    gaps: list[Gap] = []
    fingerprints: list[Fingerprint] = []
    """Of every address that was tried, to tell an outage by."""
    documents: dict[str, str] = {}
    """Those that its pages link to, with the links' texts."""

    @classmethod
    def of(cls, job: Job, task: int) -> Fetched:
        return job.store.must_load(f"{job.results}/fetched/{task}", cls)


class _Summaries(Model):
    pages: list[PageSummary] = []


def fetch_samples(job: Job, task: int, deadline: Deadline) -> bool:
    """False if time ran out. The pages fetched so far are saved."""
    name = f"{job.results}/fetched/{task}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    plan = SamplePlan.of(job)
    sampler = _Sampler(job, plan, deadline)
    try:
        sampler.take(plan.tasks[task])
    except OutOfTime:
        return False
    sampler.fetched.gaps = fold_gaps(sampler.fetched.gaps)
    job.store.save(f"{job.results}/summaries/{task}", sampler.summaries)
    job.store.save(name, sampler.fetched)
    return True


def profile_site(job: Job) -> None:
    tasks = range(len(SamplePlan.of(job).tasks))
    pages = [
        page
        for task in tasks
        for page in job.store.must_load(f"{job.results}/summaries/{task}", _Summaries).pages
    ]
    job.store.save(f"{job.results}/profile", SiteProfile.of(pages))


class _Sampler:
    def __init__(self, job: Job, plan: SamplePlan, deadline: Deadline) -> None:
        self._job, self._plan, self._deadline = job, plan, deadline
        self._inventory, self._watched = Inventory.of(job), plan.watched
        self._has_fetched = False
        self.fetched, self.summaries = Fetched(), _Summaries()

    def take(self, draws: list[Draw]) -> None:
        while draws:
            again = []
            with ThreadPoolExecutor(FETCHES_AT_ONCE) as pool:
                visits = pool.map(self._visit, [draw.urls[0] for draw in draws])
                for draw, visit in zip(draws, visits, strict=True):
                    self._note(draw, visit)
                    if visit.failure and draw.urls[1:]:
                        again.append(draw._replace(urls=draw.urls[1:]))
            draws = again

    def _visit(self, url: str) -> Visit:
        if not (visit := self._job.pages.saved(url)):
            if self._deadline.passed and self._has_fetched:
                raise OutOfTime
            visit = self._job.pages.visit(url)
            self._has_fetched |= visit.result.is_final
        # Visits queue up to be read, and a huge page's tree takes tens of megabytes.
        return Visit(visit.result, visit.page and bounded(visit.page))

    def _note(self, draw: Draw, visit: Visit) -> None:
        result, cluster = visit.result, self._plan.clusters[draw.cluster]
        if fingerprint := fingerprint_of(visit, [cluster.family]):
            self.fetched.fingerprints.append(fingerprint)
        self.fetched.gaps += result.gaps
        is_copy = not isinstance(result, Failure) and without_index_file(result.url) != without_index_file(
            result.asked
        )
        if not is_copy and self._inventory.has_original_of(result):
            is_copy = True
            self.fetched.gaps.append(Gap(kind="twin", case="canonical", url=result.asked))
        page = None if is_copy else visit.page
        is_gone = result.status in (404, 410)
        self.fetched.tried.append(
            Tried(draw.cluster, result.asked, draw.is_fair, page is not None, is_copy, is_gone)
        )
        if page:
            if visit.html and not visit.html.nofollow:
                known = self.fetched.documents
                known |= {url: text for url, text in document_links(page).items() if not known.get(url)}
            self.summaries.pages.append(
                PageSummary.of(page, draw.cluster, self._watched, is_home=not cluster.steps)
            )
