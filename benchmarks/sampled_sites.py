"""Runs the real stages on each saved site, up to the site model, and keeps what the model would be given."""

import pickle
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from benchmarks.saved_sites import SavedSite
from crawler_factory.core.session import Options
from crawler_factory.core.settings import Settings
from crawler_factory.discovery import Inventory, SiteStructure
from crawler_factory.discovery.grouping.reading import all_samples
from crawler_factory.discovery.grouping.sample_plan import SamplePlan
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.grouping.sampling import Fetched, Tried
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.job import Job
from crawler_factory.runtime.local.ports import TENANT, local_ports
from crawler_factory.runtime.local.runner import Unattended, run
from crawler_factory.testing.sample_shop.loopback import on_loopback

FIRST_PORT = 21000


@dataclass
class SampledSite:
    name: str
    trees: list[PathTree]
    plan: SamplePlan
    tried: list[Tried]
    samples: list[Sample]
    urls: list[tuple[str, str, str]]
    """Each labelled URL of the inventory, with its family and its label."""


class _Sampled(Exception):
    pass


class _UpToTheModel(Unattended):
    def before(self, job: Job, stage: str) -> None:
        if stage == "classify":
            raise _Sampled


def sampled_site(labels: Path, work: Path) -> SampledSite:
    """Delete `work`/NAME.pickle to read the samples again, and `work`/NAME to walk the site again."""
    cache = work / f"{labels.stem}.pickle"
    if not cache.exists():
        cache.write_bytes(pickle.dumps(_sample(labels, work / labels.stem)))
    return pickle.loads(cache.read_bytes())


def _sample(labels: Path, home: Path) -> SampledSite:
    site, ports = SavedSite(labels), local_ports(Settings(home=home, chromium="none"))
    # The samples depend on the address, so each site keeps its port.
    with on_loopback(
        lambda target: site.answer(origin, target), FIRST_PORT + crc32(labels.stem.encode()) % 5000
    ) as origin:
        job = Job.start(
            ports, TENANT, origin + site.start, Options(rate=1000), at_keyboard=True, key="training"
        )
        if job.session.stage == "classify":
            job.store.empty(*(f"{job.results}/{folder}" for folder in ("fetched", "summaries", "samples")))
            job.update(stage="sample")
        with job, suppress(_Sampled):
            run(job, _UpToTheModel(), resume=False)
    plan = SamplePlan.of(job)
    listed = [(url, family) for family, text in Inventory.of(job).texts() for url in text.decode().split()]
    return SampledSite(
        name=labels.stem,
        trees=SiteStructure.of(job).trees,
        plan=plan,
        tried=[attempt for task in range(len(plan.tasks)) for attempt in Fetched.of(job, task).tried],
        samples=all_samples(job),
        urls=[(url, family, label) for url, family in listed if (label := site.label_of(url))],
    )
