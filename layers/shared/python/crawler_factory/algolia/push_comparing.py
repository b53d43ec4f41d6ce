"""Compares a crawl's records with those at Algolia."""

from dataclasses import dataclass, field
from typing import NamedTuple

from crawler_factory.algolia.ledger import MadeForSite
from crawler_factory.algolia.push_records import DIGEST, CrawlRecords
from crawler_factory.algolia.push_result import IndexChange
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.crawl import Record
from crawler_factory.extract import MAX_RECORD_BYTES, size_of
from crawler_factory.urls import spellings_of


@dataclass
class Work:
    """What a push does to one index."""

    change: IndexChange
    pages: int
    """In the index or in its category, whichever has more."""
    to_send: set[str] = field(default_factory=set)
    to_remove: set[str] = field(default_factory=set)
    batches: set[str] = field(default_factory=set)
    """Those of the crawl that hold the records to send."""
    too_large: Record | None = None
    """A record that is over Algolia's limit, if there is one."""


def work_by_index(crawl: CrawlRecords, search: SearchApi, made: MadeForSite) -> dict[str, Work]:
    known = {name: _held_in(search, name) if name in made.indices else {} for name in crawl.categories}
    work = {}
    for name, category in crawl.categories.items():
        pages = len({held.page for held in known[name].values()})
        work[name] = Work(IndexChange(index=name, category=category.name), max(pages, category.url_count))
    lost, read = set[str](), set[str]()
    for batch in crawl.read(crawl.listing.batches):
        # A record names the address that its page ended at, such as /a/ for /a.
        lost.update(spelling for url in batch.lost for spelling in spellings_of(url))
        read |= batch.read
        for name, record in batch.records:
            _compare(work[name], batch.name, record, known[name].pop(record["objectID"], None))
    lost -= read
    for name, unmatched in known.items():
        kept = {id for id, held in unmatched.items() if held.page in lost}
        work[name].to_remove = unmatched.keys() - kept
        work[name].change.kept = len(kept)
        work[name].change.removed = len(work[name].to_remove)
    return work


class _Held(NamedTuple):
    """A little of a record at Algolia."""

    digest: str | None
    page: str
    """Its `url`, without an anchor."""


def _held_in(search: SearchApi, index: str) -> dict[str, _Held]:
    return {
        hit["objectID"]: _Held(hit.get(DIGEST), str(hit.get("url")).partition("#")[0])
        for hit in search.browse(index, [DIGEST, "url"])
    }


def _compare(work: Work, batch: str, record: Record, held: _Held | None) -> None:
    if size_of(record) > MAX_RECORD_BYTES:
        work.too_large = record
    if held and held.digest == record[DIGEST]:
        work.change.unchanged += 1
        return
    if held:
        work.change.changed += 1
    else:
        work.change.added += 1
    work.to_send.add(record["objectID"])
    work.batches.add(batch)
