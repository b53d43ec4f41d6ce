"""Judges the sitemaps by the site's own links, and looks for what they miss within a small budget."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from crawler_factory.content import MenuLink, menu_links
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.digest import digest
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.discovery.walk.budget import SITE_REQUESTS, affordable_requests
from crawler_factory.discovery.walk.families import listed_among
from crawler_factory.discovery.walk.links import claim_links, enqueue_links
from crawler_factory.discovery.walk.parts import read_part
from crawler_factory.discovery.walk.seeds import seeds_of
from crawler_factory.discovery.walk.seen_links import SeenLinks
from crawler_factory.fetching import AT_ONCE, FetchResult, WebPage
from crawler_factory.job import Job
from crawler_factory.urls import is_document, spellings_of

COMPREHENSIVE = 0.7
MENU_PAGES = 10
LISTED_PAGES = 4
TRIED_LINKS = 20
FURTHER_PAGES = 50
PAGES_AN_ARCHIVE = 5
ARCHIVE_PAGES = 32
ALL_PAGES = MENU_PAGES + LISTED_PAGES + TRIED_LINKS + FURTHER_PAGES + ARCHIVE_PAGES
SMALL_SITEMAP = 1000
"""Up to this many URLs, a sparse sitemap's own pages are read for links too."""


class Survey(Model):
    menu: list[MenuLink] = []
    sitemap_coverage: float | None = None
    """The share of linked, live, canonical and indexable pages that the sitemaps list."""


def survey_site(job: Job, deadline: Deadline) -> bool:
    """False if time ran out. Its pages are saved, so the next call gets back here without a request."""
    try:
        _Surveyor(job, deadline).run()
    except OutOfTime:
        return False
    return True


class _Surveyor:
    def __init__(self, job: Job, deadline: Deadline) -> None:
        self._job = job
        self._deadline = deadline
        self._sitemaps = [shard for shard in job.store.shards.all("sitemap-") if shard.url_count]
        self._seen_links = SeenLinks()
        self._read: dict[str, FetchResult] = {}
        self._leads: dict[str, None] = {}
        self._is_listed: dict[str, bool] = {}
        self._has_fetched = False
        # On a slow site half of the time is left for the samples.
        self._most_pages = (
            affordable_requests(job) // 2 if affordable_requests(job) < SITE_REQUESTS else SITE_REQUESTS
        )

    def run(self) -> None:
        job, surveyed = self._job, Survey()
        homes = [area.root + "/" for area in job.session.scope[1:]]
        self._visit([job.session.home or job.session.url, *homes])
        home = job.pages.visit(job.session.home or job.session.url)
        if home.page and home.html and not home.html.nofollow:
            surveyed.menu = menu_links(home.page)
        if self._sitemaps:
            in_menu = (job.scope.admit(link.url) for link in surveyed.menu)
            self._visit([url for url in in_menu if url in self._leads][: self._allowance(MENU_PAGES)])
            self._visit(self._some_listed(self._allowance(LISTED_PAGES)))
            self._read_archives()
            surveyed.sitemap_coverage = self._coverage(homes=[home.result.asked, home.result.url, *homes])
        if self._sitemaps and (
            surveyed.sitemap_coverage is None or surveyed.sitemap_coverage >= COMPREHENSIVE
        ):
            self._look_a_little_further()
        else:
            self._start_following_links()
        self._seen_links.save(job, "survey")
        job.store.save("survey", surveyed)

    def _allowance(self, pages: int) -> int:
        """Fewer, where a Crawl-delay makes each one slow."""
        return max(1, pages * min(self._most_pages, ALL_PAGES) // ALL_PAGES)

    def _visit(self, urls: Iterable[str]) -> None:
        fresh = [url for url in dict.fromkeys(urls) if url not in self._read]
        if any(self._job.pages.saved(url) is None for url in fresh):
            if self._deadline.passed and self._has_fetched:
                raise OutOfTime
            self._has_fetched = True
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for visit in pool.map(self._job.pages.visit, fresh):
                self._read[visit.result.asked] = visit.result
                self._leads |= dict.fromkeys(self._seen_links.add(self._job, visit))

    def _some_listed(self, count: int) -> list[str]:
        largest = sorted(self._sitemaps, key=lambda shard: (-shard.url_count, shard.id))[:count]
        parts = [read_part(self._job.store, shard.parts[0].name) for shard in largest]
        return [url for urls in parts for url in urls[: count // len(parts)]]

    def _read_archives(self) -> None:
        pages_read: Counter[str] = Counter()
        allowance = self._allowance(ARCHIVE_PAGES)
        while pages_read.total() < allowance:
            # Each archive's first page was what showed us its second.
            upcoming = {
                archive: url
                for url, archive in reversed(self._seen_links.later_pages.items())
                if url not in self._read and pages_read[archive] < PAGES_AN_ARCHIVE - 1
            }
            chosen = dict(list(upcoming.items())[: allowance - pages_read.total()])
            if not chosen:
                return
            pages_read.update(chosen.keys())
            self._visit(chosen.values())

    def _unlisted(self) -> list[str]:
        """The links that the sitemaps lack in every spelling, less pagination, in an order that is fixed."""
        self._look_up(self._leads)
        return sorted(
            (
                url
                for url in self._leads
                if not self._is_listed[url] and url not in self._seen_links.later_pages
            ),
            key=digest,
        )

    def _look_up(self, urls: Iterable[str]) -> None:
        unknown = {url: spellings_of(url) for url in urls if url not in self._is_listed}
        listed = listed_among(
            self._job.store, self._sitemaps, {each for all_ in unknown.values() for each in all_}
        )
        self._is_listed |= {url: not listed.isdisjoint(spellings) for url, spellings in unknown.items()}

    def _coverage(self, homes: list[str]) -> float | None:
        unlisted = [url for url in self._unlisted() if url not in homes]
        listed = sum(self._is_listed[url] for url in self._leads)
        tried = unlisted[: self._allowance(TRIED_LINKS)]
        self._visit(tried)
        sound = {result.url for url in tried if self._is_sound(result := self._read[url])}
        self._look_up(sound)
        missed = sum(not self._is_listed[url] for url in sound) / max(1, len(tried)) * len(unlisted)
        return listed / (listed + missed) if listed or missed else None

    def _is_sound(self, result: FetchResult) -> bool:
        scope = self._job.scope
        if not isinstance(result, WebPage) or result.noindex:
            return False
        return bool(scope.admit(result.url)) and not result.original(scope)

    def _look_a_little_further(self) -> None:
        budget = self._allowance(FURTHER_PAGES)
        while unread := [url for url in self._unlisted() if url not in self._read]:
            if not budget:
                self._seen_links.gaps.append(Gap(kind="not_followed", url=unread[0], count=len(unread)))
                return
            self._visit(unread[:budget])
            budget -= len(unread[:budget])

    def _start_following_links(self) -> None:
        job, starts = self._job, dict(self._leads)
        if sum(shard.url_count for shard in self._sitemaps) <= SMALL_SITEMAP:
            for part in (part for shard in self._sitemaps for part in shard.parts):
                starts |= dict.fromkeys(read_part(job.store, part.name))
        starts |= dict.fromkeys(seeds_of(job).urls[:SMALL_SITEMAP])
        claimed = claim_links(job, [*self._read, *starts], "survey")
        enqueue_links(
            job, [url for url in claimed if url not in self._read and not is_document(url)], depth=1
        )
