"""Runs an imported crawler on the site, and sets its records beside those of our latest crawl."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

from crawler_factory.algolia import Answer, SimulatedCrawl
from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.check import (
    Examined,
    asking_here,
    crawled_pages,
    examine,
    page_of,
    queries_of,
    run_search_test,
)
from crawler_factory.core.model import Model
from crawler_factory.crawl import Listing, Record, SearchTest
from crawler_factory.extract import as_plain_text
from crawler_factory.fetching import FetchError
from crawler_factory.importing.imported import Imported
from crawler_factory.job import Job
from crawler_factory.search import Definition, Engine, engine_of, words_of, write_indices
from crawler_factory.urls import normalise

EXAMPLES = 10
MOST_URLS = 20_000
"""Their records are held in memory."""
JUNK_FROM, PAGES_FOR_JUNK = 0.25, 300
SAVED_AS = "checks/comparison"


class Side(Model):
    pages: int
    records: int
    only_here: int
    """Pages that the other has no record of."""
    examples: list[str]
    fields: dict[str, float]
    """For each, the share of the pages that have it."""
    junk: float
    """The share of its text that is in phrases which a quarter of its pages repeat."""
    search: SearchTest


class CrawlerComparison(Model):
    format: Literal[1] = 1
    crawler: str
    crawl: int
    theirs: Side
    ours: Side
    notes: list[str]


def compare_crawlers(job: Job, listing: Listing, imported: Imported, cache: Path) -> CrawlerComparison:
    """Both are asked the same queries, and neither has the text of links, which no crawler at Algolia can
    have.
    """
    blueprint = blueprint_numbered(job.store, listing.blueprint_version)
    config = imported.config | {"maxUrls": min(imported.config.get("maxUrls", 1000), MOST_URLS)}
    crawl, found = (
        SimulatedCrawl(config, lambda url: _fetched(job, url)),
        defaultdict[str, list[tuple[str, Record]]](list),
    )
    for url, visited in crawl.run():
        for index, records in visited.records.items():
            found[page_of(url)] += [(index, {"url": url} | as_plain_text(record)) for record in records]
    theirs, ours = _Totals(), _Totals()
    for url, own in found.items():
        theirs.add(url, [record for _, record in own])
    queries = queries_of(examine(ours.adding(crawled_pages(job, blueprint, listing))).sample)
    with closing(sqlite3.connect("")) as db, engine_of(job, cache) as engine:
        definitions = {
            name: Definition(settings, []) for name, settings in imported.wanted_in("").indices.items()
        }
        write_indices(db, definitions, (pair for own in found.values() for pair in own))
        tests = [
            run_search_test(
                queries, asking_here(each, link_text=False), totals.pages.__contains__, link_text=False
            )
            for each, totals in ((Engine(db), theirs), (engine, ours))
        ]
    return CrawlerComparison(
        crawler=imported.name,
        crawl=listing.number,
        theirs=theirs.side(ours, tests[0]),
        ours=ours.side(theirs, tests[1]),
        notes=[*imported.not_carried, *_caveats(crawl, config)],
    )


def save_crawler_comparison(job: Job, comparison: CrawlerComparison) -> None:
    job.store.save(SAVED_AS, comparison)


def last_crawler_comparison(job: Job) -> CrawlerComparison | None:
    return job.store.load(SAVED_AS, CrawlerComparison)


def _fetched(job: Job, url: str) -> Answer | None:
    """Politely, and only from the session's own site."""
    if not (address := normalise(url)) or not job.scope.on_site(address):
        return None
    try:
        with job.fetcher.open(address, job.ports.limits.page_bytes, wanted="page") as response:
            if response.url != address:
                return Answer(301, {"location": response.url}, b"")
            return Answer(
                response.status,
                response.headers,
                job.fetcher.credentials.hidden_in(b"".join(response.chunks)),
            )
    except FetchError:
        return None


def _caveats(crawl: SimulatedCrawl, config: Record) -> Iterator[str]:
    if any("helpers" in action["recordExtractor"]["source"] for action in config["actions"]):
        yield "Its extractors use Algolia's helpers, which ours only approximate."
    if config.get("renderJavaScript"):
        yield "It renders JavaScript at Algolia, and did not here."
    if crawl.outcomes.total() >= config["maxUrls"]:
        yield f"It stopped at {config['maxUrls']:,} URLs."
    for (status, reason), count in crawl.outcomes.items():
        if status == "FAILED":
            yield f"URLs that failed for it with {reason}: {count:,}."


class _Totals:
    def __init__(self) -> None:
        self.pages: dict[str, str] = {}
        self._records = 0
        self._fields: Counter[str] = Counter()
        self._phrases: list[list[int]] = []

    def adding(self, pages: Iterable[Examined]) -> Iterator[Examined]:
        for page in pages:
            self.add(page.url, page.records)
            yield page

    def add(self, url: str, records: list[Record]) -> None:
        if not records:
            return
        self.pages[page_of(url)], self._records = url, self._records + len(records)
        self._fields.update(
            {name for record in records for name, value in record.items() if value and name != "objectID"}
        )
        if len(self._phrases) < PAGES_FOR_JUNK:
            words = words_of(
                " ".join(str(record.get("content") or record.get("text") or "") for record in records)
            )[:5000]
            self._phrases.append([hash(tuple(words[start : start + 5])) for start in range(len(words) - 4)])

    def side(self, other: _Totals, search: SearchTest) -> Side:
        uses = Counter(phrase for phrases in self._phrases for phrase in set(phrases))
        least = max(5, JUNK_FROM * len(self._phrases))
        shares = [
            sum(uses[each] >= least for each in phrases) / len(phrases)
            for phrases in self._phrases
            if phrases
        ]
        only_here = sorted(url for page, url in self.pages.items() if page not in other.pages)
        return Side(
            pages=len(self.pages),
            records=self._records,
            only_here=len(only_here),
            examples=only_here[:EXAMPLES],
            fields={name: round(count / len(self.pages), 2) for name, count in sorted(self._fields.items())},
            junk=round(sum(shares) / max(1, len(shares)), 3),
            search=search,
        )
