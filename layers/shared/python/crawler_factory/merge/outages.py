"""The outages that a session saw, and how it forgets what was saved during them."""

from collections.abc import Iterable, Mapping

from crawler_factory.job import Job
from crawler_factory.merge.inventory import Inventory
from crawler_factory.models.base import Model
from crawler_factory.models.shard import digest
from crawler_factory.state.store import SessionStore
from crawler_factory.walk.families import UNLISTED
from crawler_factory.walk.looks import Look
from crawler_factory.walk.outages import WHOLE_SITE, Detector, Outage
from crawler_factory.walk.sightings import Sightings


class _Seen(Model):
    outages: list[Outage] = []


def detector_for(job: Job, before: Mapping[str, Look] | None = None) -> Detector:
    session, inventory = job.session, Inventory.of(job)
    in_sitemaps = {file.family for file in inventory.files} - {UNLISTED}
    return Detector(
        homes={session.url, session.home or session.url, *(area.root for area in session.scope)},
        is_listed=lambda url: inventory.has(url, in_sitemaps),
        before=before or {},
    )


def outages_of(job: Job) -> list[Outage]:
    return (job.store.load(f"{job.results}/outages", _Seen) or _Seen()).outages


def record_outages(job: Job, outages: list[Outage]) -> None:
    if outages:
        job.store.save(f"{job.results}/outages", _Seen(outages=outages))
        forget_pages(job, outages)


def forget_pages(job: Job, outages: list[Outage]) -> None:
    """So that a notice is neither read again as the page, nor vouched for by a later 304."""
    if any(WHOLE_SITE in outage.folders for outage in outages):
        return job.store.empty("pages", "copies")
    urls = {url for outage in outages for url in outage.urls}
    for facts in Sightings.of_session(job).pages:
        if any(outage.covers(facts.asked) for outage in outages):
            urls.update([facts.asked, facts.url])
    for url in urls:
        job.store.delete(f"pages/{digest(url)}")
    forget_copies(job.store, urls)


def forget_copies(store: SessionStore, urls: Iterable[str]) -> None:
    for url in urls:
        store.delete(f"copies/{digest(url)}")
