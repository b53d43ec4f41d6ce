"""Fetches the selected categories' pages and extracts their records, a saved batch at a time."""

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, count, islice
from typing import Any

from crawler_factory.blueprint import Category, Router, chosen_routes, latest_blueprint
from crawler_factory.content import Page, document_links
from crawler_factory.core.errors import ExtractorError, RunawayError
from crawler_factory.core.gap import Gap
from crawler_factory.core.shard import digest
from crawler_factory.crawl.copies import Copies
from crawler_factory.crawl.notices import Notices, Seen
from crawler_factory.crawl.runaways import Runaways
from crawler_factory.crawl.saved import Batch, Crawled, CrawlState, finish
from crawler_factory.discovery import TWINS, Inventory, SiteStructure, fingerprint_of
from crawler_factory.extract import problem_with
from crawler_factory.fetching import AT_ONCE, Document, Failure, Visit, WebPage, visit
from crawler_factory.job import Job
from crawler_factory.urls import documents_in, without_index_file


class Crawl:
    """Goes on with the last crawl if that was cut short and was of the same pages, or else starts anew."""

    def __init__(self, job: Job, limit: int | None = None) -> None:
        self._job = job
        self._limit = limit
        blueprint = latest_blueprint(job.store)
        self._inventory = Inventory.of(job)
        self._owners = blueprint.owners()
        self._router = Router(chosen_routes(blueprint))
        self._selected = {name for name, (category, _) in self._owners.items() if category.selected}
        self._states = job.store.documents("crawl", CrawlState)
        self._version = blueprint.version
        self._state = self._states.get("latest") or CrawlState()
        is_the_same = (self._state.blueprint_version, self._state.limit) == (blueprint.version, limit)
        self.resumed = is_the_same and not self._state.finished
        self._runaways, self._copies = Runaways(), Copies(job, self._inventory)
        self._read_at_discovery = job.pages.digests()
        self._quotas = _quotas([category for category in blueprint.categories if category.selected], limit)
        selected = sum(category.url_count for category in blueprint.categories if category.selected)
        self.expected_pages = min(selected, limit or selected)

    def __iter__(self) -> Iterator[Crawled]:
        if not self.resumed:
            self._state = self._states.change("latest", self._following, CrawlState()) or self._state
        lost: set[str] = set()
        has_records = False
        for page in self._pages():
            has_records = has_records or bool(page.records)
            if page.lost:
                lost.add(page.url)
            yield page
        # A crawl that gave nothing at all is no proof that every page has gone.
        finish(self._job.store, self._state, lost if has_records else set(self._urls()))

    def _following(self, last: CrawlState) -> CrawlState:
        return CrawlState(
            number=last.number + 1,
            blueprint_version=self._version,
            limit=self._limit,
            finished=False,
            earlier=last.runs,
        )

    def _pages(self) -> Iterator[Crawled]:
        """The inventory's, and then the documents that only those pages link to."""
        linked: dict[str, None] = {}
        batches = count()
        for page in self._batched(self._urls(), batches):
            linked |= dict.fromkeys(page.documents)
            yield page
        if not self._limit:
            listed = {
                url for _, text in self._inventory.texts() if linked for url in documents_in(text.decode())
            }
            yield from self._batched((url for url in linked if url not in listed), batches)

    def _batched(self, urls: Iterator[str], numbers: Iterator[int]) -> Iterator[Crawled]:
        store, folder = self._job.store, self._state.folder
        for first in urls:
            number = next(numbers)
            if saved := store.load(f"{folder}/{number:08}", Batch):
                deque(islice(urls, len(saved.pages) - 1), maxlen=0)
                yield from saved.pages
                continue
            for place, pages in enumerate(Notices(self._job).sifted(self._crawl_all(chain([first], urls)))):
                store.save(f"{folder}/{next(numbers) if place else number:08}", Batch(pages=pages))
                yield from pages

    def _urls(self) -> Iterator[str]:
        room = dict(self._quotas)
        for url in self._candidates():
            if key := next((key for key in self._categories_of(url) if room[key]), None):
                room[key] -= 1
                yield url
                if not any(room.values()):
                    return

    def _candidates(self) -> Iterator[str]:
        """A limited crawl starts with the samples, which show every template and are usually enough."""
        sampled: dict[str, None] = {}
        if self._limit:
            of_groups = (url for _, group in self._owners.values() for url in group.samples)
            sampled = dict.fromkeys([*SiteStructure.of(self._job).census.interleaved_samples(), *of_groups])
        yield from sampled
        families = {file.family for file in self._inventory.files} - {TWINS}
        yield from (url for url in self._inventory.urls(families) if url not in sampled)

    def _categories_of(self, url: str) -> Iterator[str]:
        routes = self._router.choices(url)
        return (self._owners[route.group][0].key for route in routes if route.group in self._selected)

    def _crawl_all(self, urls: Iterator[str]) -> Iterator[Seen]:
        """In order, with only so many pages in hand that memory stays flat."""
        pool = ThreadPoolExecutor(AT_ONCE)
        window: deque[Future[Seen]] = deque()
        try:
            for url in urls:
                window.append(pool.submit(self._crawl_one, url))
                if len(window) > 3 * AT_ONCE:
                    yield window.popleft().result()
            while window:
                yield window.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _crawl_one(self, url: str) -> Seen:
        seen = visit(self._job.fetcher, url)
        earlier = self._job.pages.saved(url) if digest(url) in self._read_at_discovery else None
        fingerprint = fingerprint_of(seen, islice(self._categories_of(url), 1))
        crawled = self._extract(url, seen)
        if seen.page and seen.html and not seen.html.nofollow:
            admitted = filter(None, map(self._job.scope.admit, document_links(seen.page)))
            crawled.documents = [link for link in admitted if any(self._categories_of(link))]
        return Seen(crawled, fingerprint, fingerprint_of(earlier) if earlier else None)

    def _extract(self, url: str, seen: Visit) -> Crawled:
        result, page = seen.result, seen.page
        if isinstance(result, Failure):
            may_pass = not result.is_final
            gap = result.gaps[0].model_copy(update={"incomplete": may_pass})
            return Crawled(url=url, gap=gap, lost=may_pass)
        if result.gaps:  # A shell that no browser filled in, or a document that cannot be read.
            return Crawled(url=url, gap=result.gaps[0], lost=not isinstance(result, Document))
        if result.noindex and isinstance(result, WebPage | Document):
            return Crawled(url=url, gap=Gap(kind="noindex", url=url))
        if not (page and isinstance(result, WebPage | Document)):
            return Crawled(url=url, gap=Gap(kind="not_a_page", url=url))
        route = self._router.by_page(page)
        if route is None or route.group not in self._selected:
            return Crawled(url=url, gap=Gap(kind="unselected", url=url))
        category, group = self._owners[route.group]
        if self._inventory.has_original_of(result) or not self._is_first_to_reach(page.url, url):
            return Crawled(url=url, gap=Gap(kind="twin", case="crawled", url=url))
        try:
            records = self._runaways.extract(group, page)
            if why := self._copies.reason_to_skip(seen, records, self._records_of):
                return Crawled(url=url, gap=why)
        except ExtractorError as error:
            is_lost = isinstance(error, RunawayError)
            gap = Gap(kind="extractor", case="error", detail=str(error), url=url, incomplete=is_lost)
            return Crawled(url=url, gap=gap, lost=is_lost)
        escaped = group.extractor.plan.layout == "docsearch"
        crawled = Crawled(url=url, category=category.name, records=records, escaped=escaped)
        if problem := problem_with(records):
            crawled.gap = Gap(kind="extractor", case="fault", detail=problem, url=url)
        return crawled

    def _records_of(self, page: Page) -> list[dict[str, Any]]:
        """None, for a page that no selected category has."""
        route = self._router.by_page(page)
        if route is None or route.group not in self._selected:
            return []
        return self._runaways.extract(self._owners[route.group][1], page)

    def _is_first_to_reach(self, landing: str, url: str) -> bool:
        """Several addresses may redirect to one page."""
        claim = {digest(without_index_file(landing)): digest(url)}
        return bool(self._job.store.claim(f"crawled-{self._state.number}", claim))


def _quotas(categories: list[Category], limit: int | None) -> dict[str, float]:
    """A limited crawl shows every category: each gets an equal share, or all that it has if that is less."""
    if limit is None or limit >= sum(category.url_count for category in categories):
        return dict.fromkeys((category.key for category in categories), math.inf)
    quotas: dict[str, float] = {}
    for left, category in reversed(list(enumerate(sorted(categories, key=lambda each: -each.url_count), 1))):
        quotas[category.key] = share = min(category.url_count, limit // left)
        limit -= share
    return quotas
