"""The outages that a session saw, and how it forgets what was saved during them."""

from collections.abc import Iterable, Mapping

from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.outages.detector import WHOLE_SITE, Detector, Outage
from crawler_factory.discovery.outages.fingerprints import Fingerprint
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.discovery.walk.seen_links import SeenLinks
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore


class _Seen(Model):
    outages: list[Outage] = []


def detector_for(job: Job, before: Mapping[str, Fingerprint] | None = None) -> Detector:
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
    for result in SeenLinks.of_session(job).pages:
        if any(outage.covers(result.asked) for outage in outages):
            urls.update([result.asked, result.url])
    for url in urls:
        job.store.delete(f"pages/{digest(url)}")
    forget_copies(job.store, urls)


def forget_copies(store: SessionStore, urls: Iterable[str]) -> None:
    for url in urls:
        store.delete(f"copies/{digest(url)}")
