"""Reads the records of the last whole crawl, as a push sends them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched

from crawler_factory.algolia.calls import CALLS_AT_ONCE, is_out_of_time, side_by_side
from crawler_factory.algolia.outside_changes import fingerprint
from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.core.errors import Advice, ConflictError, CrawlerFactoryError, NotFoundError
from crawler_factory.crawl import Crawled, Record, good_pages_in, latest_listing
from crawler_factory.job import Job

DIGEST = "_digest"
"""Each record carries its own, so that any machine can tell what has changed."""


@dataclass
class PushBatch:
    name: str
    records: list[tuple[str, Record]] = field(default_factory=list)
    """Each with the name of its index."""
    read: set[str] = field(default_factory=set)
    """The pages that those are of."""
    lost: set[str] = field(default_factory=set)
    """The pages that could not be read this time, and of which no earlier records are saved here."""


class CrawlRecords:
    def __init__(self, job: Job) -> None:
        listing = latest_listing(job.store)
        if not listing or listing.limit:
            advice = Advice("Crawl all of it first.", f"`crawler-factory crawl {job.session.id}` makes one.")
            raise NotFoundError("There is no finished crawl of the whole site to push.", advice)
        if listing.blueprint_version != job.session.blueprint_version:
            advice = Advice(
                "Crawl again first.", f"`crawler-factory crawl {job.session.id} --saved` sends no request."
            )
            raise ConflictError("The blueprint has changed since the last crawl.", advice)
        self._store, self.listing = job.store, listing
        self.blueprint = blueprint_numbered(job.store, listing.blueprint_version)
        self.categories = {each.index_name: each for each in self.blueprint.categories if each.selected}
        """By the names of their indices."""

    def read(self, batches: Iterable[str]) -> Iterator[PushBatch]:
        """S3 is too slow to be read a batch at a time."""
        for some in batched(batches, CALLS_AT_ONCE):
            if is_out_of_time():
                raise CrawlerFactoryError("The crawl is too large to be read in the time that Lambda allows.")
            yield from side_by_side(self._read_one, some)

    def _read_one(self, name: str) -> PushBatch:
        indices = {category.name: index for index, category in self.categories.items()}
        pages, batch = good_pages_in(self._store, name), PushBatch(name)
        for entry in self.listing.entries_of(self._store, name):
            page = pages.get(entry.url)
            if not entry.records:
                if not page or _broke_its_extractor(page):  # Only a lost page is missing from the good ones.
                    batch.lost.add(entry.url)
                continue
            if not page:
                raise ConflictError("A later crawl has replaced this one meanwhile.", Advice("Push again."))
            if index := indices.get(page.category or ""):
                batch.read.add(entry.page_url)
                records = entry.with_links(page.records)
                batch.records += [(index, each | {DIGEST: fingerprint(each)}) for each in records]
        return batch


def _broke_its_extractor(page: Crawled) -> bool:
    """A crawl calls such a page lost only if it has earlier records, which a fresh home has not."""
    return page.gap is not None and (page.gap.kind, page.gap.case) == ("extractor", "error")
