"""Algolia's own test of a crawler, beside what the same extractor makes here."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from crawler_factory.algolia.calls import AlgoliaError, reason_in
from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.targets import targets_of
from crawler_factory.blueprint import Router, latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.crawl import CrawlFacts
from crawler_factory.job import Job

URLS_A_CRAWLER = 3
MOST_TRIED = 15
"""Pages, in looking for some that give records. Each may take a request."""
RECORDS_KEPT = 3

Record = dict[str, Any]


class Extracted(Model):
    record_count: int = 0
    records: list[Record] = []
    problem: str | None = None


class CrawlerTest(Model):
    url: str
    algolia: Extracted
    ours: Extracted | None
    """None when the page could not be read from here."""
    differing_fields: list[str]


def tested_by_algolia(api: CrawlerApi, id: str, url: str) -> Extracted:
    """A test that fails is still a 200, and one that passes may have an empty `error`."""
    reply = api.test(id, url)
    records = [record for index in reply.get("records") or [] for record in index.get("records") or []]
    problem = reason_in(reply.get("error")) or (None if records else "The page gave no records.")
    return Extracted(record_count=len(records), records=records, problem=problem)


def run_crawler_tests(job: Job, api: CrawlerApi, id: str, crawler: Crawler) -> list[CrawlerTest]:
    proofs = []
    for url, ours in _pages_to_test(job, crawler).items():
        try:
            theirs = tested_by_algolia(api, id, url)
        except AlgoliaError as error:  # The crawler is made by now, so this must not undo the build.
            theirs = Extracted(problem=str(error))
        differing = _differing(theirs.records, ours.records) if ours else []
        for side in filter(None, (theirs, ours)):
            del side.records[RECORDS_KEPT:]
        proofs.append(CrawlerTest(url=url, algolia=theirs, ours=ours, differing_fields=differing))
    return proofs


def _pages_to_test(job: Job, crawler: Crawler) -> dict[str, Extracted | None]:
    """Each with what it gives here. A dead or skipped page proves nothing, so is a last resort."""
    chosen: dict[str, Extracted | None] = {}
    skipped: dict[str, Extracted | None] = {}
    for url in islice(chain(crawler.sample_urls, _spare_urls(job, crawler)), MOST_TRIED):
        ours = _extracted_here(job, url) if crawler.tested_here else None
        if crawler.tested_here and not (ours and (ours.record_count or ours.problem)):
            skipped[url] = ours
        else:
            chosen[url] = ours
        if len(chosen) == min(URLS_A_CRAWLER, len(crawler.sample_urls)):
            break
    return chosen or dict(islice(skipped.items(), URLS_A_CRAWLER))


def _spare_urls(job: Job, crawler: Crawler) -> Iterator[str]:
    """Some pages that gave records in the last crawl, and then the rest that the discovery chose."""
    indices, counts = crawler.config.initial_index_settings, CrawlFacts.of(job.store).counts
    targets = [each for each in targets_of(job, latest_blueprint(job.store)) if each.name in indices]
    routed = [(target, Router(target.routes)) for target in targets]
    crawled = (url for count in counts.values() for url in count.examples)
    known = (url for target in targets for group in target.category.groups for url in group.test_urls)
    for url in chain(crawled, known):
        if url not in crawler.sample_urls and any(target.takes(router, url) for target, router in routed):
            yield url


def _extracted_here(job: Job, url: str) -> Extracted | None:
    blueprint = latest_blueprint(job.store)
    try:
        page = job.pages.visit(url).page
        if not page or not (route := Router(blueprint.routes).by_page(page)):
            return None
        records = CrawlFacts.of(job.store).extractor_of(blueprint.owners()[route.group][1]).run(page)
    except CrawlerFactoryError as error:
        return Extracted(problem=str(error))
    return Extracted(record_count=len(records), records=records)


def _differing(theirs: list[Record], ours: list[Record]) -> list[str]:
    pairs = zip(theirs, ours, strict=False)
    fields = {name for one, other in pairs for name in one | other if one.get(name) != other.get(name)}
    return sorted(fields - {"objectID"})  # Algolia makes its own.
