"""Algolia's own test of a crawler, beside what the same extractor makes here."""

from typing import Any

from crawler_factory.algolia.calls import AlgoliaError, reason_in
from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.blueprint import Router, latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.crawl import Ranks
from crawler_factory.job import Job

URLS_A_CRAWLER = 3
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
    for url in crawler.sample_urls[:URLS_A_CRAWLER]:
        try:
            theirs = tested_by_algolia(api, id, url)
        except AlgoliaError as error:  # The crawler is made by now, so this must not undo the build.
            theirs = Extracted(problem=str(error))
        ours = _extracted_here(job, url) if crawler.tested_here else None
        differing = _differing(theirs.records, ours.records) if ours else []
        for side in filter(None, (theirs, ours)):
            del side.records[RECORDS_KEPT:]
        proofs.append(CrawlerTest(url=url, algolia=theirs, ours=ours, differing_fields=differing))
    return proofs


def _extracted_here(job: Job, url: str) -> Extracted | None:
    blueprint = latest_blueprint(job.store)
    try:
        page = job.pages.visit(url).page
        if not page or not (route := Router(blueprint.routes).by_page(page)):
            return None
        records = Ranks.of(job.store).extractor_of(blueprint.owners()[route.group][1]).run(page)
    except CrawlerFactoryError as error:
        return Extracted(problem=str(error))
    return Extracted(record_count=len(records), records=records)


def _differing(theirs: list[Record], ours: list[Record]) -> list[str]:
    pairs = zip(theirs, ours, strict=False)
    fields = {name for one, other in pairs for name in one | other if one.get(name) != other.get(name)}
    return sorted(fields - {"objectID"})  # Algolia makes its own.
