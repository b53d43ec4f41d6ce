"""Keeps an outage's notice, or a wall, out of a crawl's records."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from os.path import commonpath
from typing import NamedTuple

from crawler_factory.crawl.saved import PAGES_A_BATCH, Crawled
from crawler_factory.discovery import (
    Fingerprint,
    Outage,
    SiteStructure,
    detector_for,
    fingerprint_of,
    forget_copies,
    outages_of,
)
from crawler_factory.fetching import visit
from crawler_factory.job import Job

PAGES_A_STRETCH = 8
"""Pages that were fetched one after another count as a section, since an outage may begin at any time."""
OUTAGES_KEPT = 20
SAMPLES_TRIED = 2


class Seen(NamedTuple):
    crawled: Crawled
    fingerprint: Fingerprint | None = None
    before: Fingerprint | None = None
    """How the page looked at discovery, if it was read then."""


class Notices:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._detector = detector_for(job)
        self._outages: deque[Outage] = deque(maxlen=OUTAGES_KEPT)
        # Only the notices of the discovery's outages count. Their addresses may be sound by now.
        self._outages.extend(outage.model_copy(update={"urls": []}) for outage in outages_of(job))
        self._duplicates: deque[Outage] = deque(maxlen=OUTAGES_KEPT)
        """What looked like an outage, but is how the site is."""

    def sifted(self, pages: Iterator[Seen]) -> Iterator[list[Crawled]]:
        """In batches. Each waits for the next, which may show its last pages to be notices."""
        previous: list[Seen] = []
        batch = list(islice(pages, PAGES_A_BATCH))
        while batch:
            following = list(islice(pages, PAGES_A_BATCH))
            self._examine([*previous, *batch, *following])
            yield [self._judged(seen) for seen in batch]
            previous, batch = batch, following

    def _examine(self, window: list[Seen]) -> None:
        self._detector.before = {seen.crawled.url: seen.before for seen in window if seen.before}
        for suspect in self._detector.outages(list(_in_stretches(window))):
            if suspect.example.fails or any(each.shows_in(suspect.example) for each in self._duplicates):
                continue
            is_known = any(each.shows_in(suspect.example) for each in self._outages)
            if is_known or self._is_confirmed(suspect):
                self._outages.append(suspect)
            else:
                self._duplicates.append(suspect)

    def _is_confirmed(self, suspect: Outage) -> bool:
        """Sound sites have runs of like pages too. In an outage, a page is not as it has been seen to be."""
        known = [self._detector.before[url] for url in suspect.urls if url in self._detector.before]
        if known:
            return not all(map(suspect.shows_in, known))
        for url, before in islice(self._samples_near(suspect.example.url), SAMPLES_TRIED):
            if not suspect.shows_in(before) and self._shows_now(suspect, url):
                return True
        return not self._shows_now(suspect, suspect.example.url)

    def _samples_near(self, url: str) -> Iterator[tuple[str, Fingerprint]]:
        samples = [each for cluster in SiteStructure.of(self._job).census.clusters for each in cluster.sample]
        samples.sort(key=lambda sample: -len(commonpath([sample, url])))
        for sample in samples:
            if (saved := self._job.pages.saved(sample)) and (fingerprint := fingerprint_of(saved)):
                yield sample, fingerprint

    def _shows_now(self, suspect: Outage, url: str) -> bool:
        fingerprint = fingerprint_of(visit(self._job.fetcher, url))
        forget_copies(self._job.store, [url])
        return fingerprint is not None and suspect.shows_in(fingerprint)

    def _judged(self, seen: Seen) -> Crawled:
        url, fingerprint = seen.crawled.url, seen.fingerprint
        if not fingerprint or fingerprint.fails:  # A failure is lost already, with its own reason.
            return seen.crawled
        for outage in self._outages:
            if url in outage.urls or outage.shows_in(fingerprint):
                forget_copies(self._job.store, [url, fingerprint.landing or url])
                gap = outage.model_copy(update={"urls": [url]}).as_gap()
                return Crawled(url=url, gap=gap, lost=True)
        return seen.crawled


def _in_stretches(window: list[Seen]) -> Iterator[Fingerprint]:
    for place, seen in enumerate(window):
        if seen.fingerprint:
            stretch = f"stretch {place // PAGES_A_STRETCH}"
            yield seen.fingerprint.model_copy(update={"parts": [*seen.fingerprint.parts, stretch]})
