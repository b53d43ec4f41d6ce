"""Keeps an outage's notice, or a wall, out of a crawl's records."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os.path import commonpath
from statistics import median

from crawler_factory.content import words_in
from crawler_factory.core.digest import digest
from crawler_factory.crawl.notes import Outcome, body_hash, unpacked
from crawler_factory.crawl.saved import Crawled, CrawlState
from crawler_factory.discovery import (
    Fingerprint,
    Outage,
    SiteStructure,
    detector_for,
    fingerprint_of,
    outages_of,
)
from crawler_factory.fetching import Visit, WebPage, visit
from crawler_factory.job import Job

PAGES_A_STRETCH = 8
"""Pages that were fetched one after another count as a section, since an outage may begin at any time."""
PAGES_REMEMBERED = 25
OUTAGES_KEPT = 20
SAMPLES_TRIED = 2
OWN_WORDS, FEW_WORDS = 25, 8
"""A page with so many that another lacks is not that page's notice. A short page needs only half of its
own.
"""
COMPARED_CHARACTERS = 2000
SMALL_PAGE = 0.5
"""Of the usual size."""
_DIGITS = re.compile(r"\S*\d\S*")


@dataclass
class _Watched:
    outcome: Outcome
    parts: list[str]
    words: set[str]
    size: int
    known: Fingerprint | None
    """For what is no page, which takes no reading."""

    @property
    def is_a_page(self) -> bool:
        return self.size > 0

    @cached_property
    def fingerprint(self) -> Fingerprint | None:
        """It takes longer than the page's records do, so it is made only for pages that are alike."""
        if not self.is_a_page:
            return self.known
        return fingerprint_of(unpacked(self.outcome.note, self.outcome.response), self.parts)

    def is_like(self, other: _Watched) -> bool:
        most = min(OWN_WORDS, max(FEW_WORDS, len(self.words) / 2))
        is_as_long = abs(len(self.words) - len(other.words)) < most
        return other is not self and other.is_a_page and is_as_long and len(self.words - other.words) < most


class Notices:
    def __init__(self, job: Job, state: CrawlState) -> None:
        self._job, self._folder = job, f"{state.folder}/outages"
        self._detector = detector_for(job)
        self._outages: deque[Outage] = deque(maxlen=OUTAGES_KEPT)
        # Only the notices of the discovery's outages count. Their addresses may be sound by now.
        self._outages.extend(outage.model_copy(update={"urls": []}) for outage in outages_of(job))
        self._shared: set[str] = set()
        self._duplicates: deque[Outage] = deque(maxlen=OUTAGES_KEPT)
        """What looked like an outage, but is how the site is."""
        self._previous: list[_Watched] = []
        self._batch: dict[str, _Watched] = {}

    def begin_shard(self) -> None:
        self._batch = {}

    def watch(self, outcome: Outcome, seen: Visit | None, parts: list[str]) -> None:
        """`seen` is None for a page that was not sent again."""
        if not seen:
            return
        if isinstance(seen.result, WebPage) and seen.body:
            text = " ".join(str(record.get("content") or "") for record in outcome.crawled.records[:20])
            words = set(words_in(_DIGITS.sub("", text[:COMPARED_CHARACTERS])))
            self._batch[outcome.note.url] = _Watched(outcome, parts, words, len(seen.body), None)
        else:
            self._batch[outcome.note.url] = _Watched(outcome, parts, set(), 0, fingerprint_of(seen, parts))

    def sifted(self, outcomes: list[Outcome]) -> list[Outcome]:
        """The batch that has been watched, with its notices marked as lost."""
        batch, self._batch = self._batch, {}
        window = [*self._previous, *batch.values()]
        self._previous = window[-PAGES_REMEMBERED:]
        if batch:
            self._examine(window)
            self._look_past_the_end(window)
            self._learn_from_other_workers()
        return [self._judged(batch[each.note.url]) if each.note.url in batch else each for each in outcomes]

    def _examine(self, window: list[_Watched]) -> None:
        fingerprints, before = [], {}
        for place, page in enumerate(window):
            url, stretch = page.outcome.note.url, f"stretch {place // PAGES_A_STRETCH}"
            has_moved = page.outcome.note.page_url != url
            is_suspect = not page.is_a_page or has_moved or any(map(page.is_like, window))
            # The others only count towards the size of their sections.
            if fingerprint := page.fingerprint if is_suspect else Fingerprint(url=url, parts=page.parts):
                fingerprints.append(fingerprint.model_copy(update={"parts": [*fingerprint.parts, stretch]}))
                if is_suspect and (earlier := self._as_discovered(page)):
                    before[url] = earlier
        self._detector.before = before
        for suspect in self._detector.outages(fingerprints):
            if suspect.example.fails or any(each.shows_in(suspect.example) for each in self._duplicates):
                continue
            is_known = any(each.shows_in(suspect.example) for each in self._outages)
            if is_known or self._is_confirmed(suspect):
                self._note(suspect)
            else:
                self._duplicates.append(suspect)

    def _as_discovered(self, page: _Watched) -> Fingerprint | None:
        note = page.outcome.note
        if not (saved := self._job.pages.saved(note.url)):
            return None
        is_unchanged = page.is_a_page and saved.result.url == note.page_url and body_hash(saved) == note.body
        return page.fingerprint if is_unchanged else fingerprint_of(saved)

    def _look_past_the_end(self, window: list[_Watched]) -> None:
        """An outage that began with the last few pages shows only in what the site answers next."""
        *others, last = [page for page in window if page.is_a_page] or window
        if not (others and last.is_a_page):
            return
        is_small = last.size < SMALL_PAGE * median(page.size for page in others)
        if not (is_small or others[-1].outcome.note.body == last.outcome.note.body) or not last.fingerprint:
            return
        suspect = Outage(example=last.fingerprint, urls=[], folders=[])
        control = max(others, key=lambda page: page.size)
        is_new = not any(each.shows_in(last.fingerprint) for each in (*self._outages, *self._duplicates))
        was_different = is_new and control.fingerprint and not suspect.shows_in(control.fingerprint)
        if was_different and self._shows_now(suspect, control.outcome.note.url):
            self._note(suspect)

    def _note(self, outage: Outage) -> None:
        self._outages.append(outage)
        self._shared.add(name := f"{digest(outage.example.url)}.json")
        self._job.store.save(f"{self._folder}/{name.removesuffix('.json')}", outage)

    def _learn_from_other_workers(self) -> None:
        for name in set(self._job.store.names(self._folder)[:OUTAGES_KEPT]) - self._shared:
            self._shared.add(name)
            self._outages.append(
                self._job.store.must_load(f"{self._folder}/{name.removesuffix('.json')}", Outage)
            )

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
        fingerprint = fingerprint_of(visit(self._job.fetcher, url, {}))
        return fingerprint is not None and suspect.shows_in(fingerprint)

    def _judged(self, page: _Watched) -> Outcome:
        url = page.outcome.note.url
        # A failure is lost already, with its own reason.
        if self._outages and (fingerprint := page.fingerprint) and not fingerprint.fails:
            for outage in self._outages:
                if url in outage.urls or outage.shows_in(fingerprint):
                    gap = outage.model_copy(update={"urls": [url]}).as_gap()
                    return page.outcome._replace(crawled=Crawled(url=url, gap=gap, lost=True))
        return page.outcome
