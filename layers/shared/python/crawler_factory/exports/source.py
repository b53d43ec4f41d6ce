"""An export's pages: a finished crawl's, or those that have changed since an earlier one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from crawler_factory.core.errors import Advice, ConflictError, NotFoundError
from crawler_factory.crawl import (
    LISTINGS,
    Crawled,
    Entry,
    Listing,
    Note,
    Record,
    good_pages_in,
    latest_listing,
    notes_in,
    response_of,
    unpacked,
)
from crawler_factory.fetching import Visit
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore


@dataclass
class ExportedPage:
    store: SessionStore
    batch: str
    entry: Entry
    crawled: Crawled

    @property
    def records(self) -> list[Record]:
        return self.entry.with_links(self.crawled.records)

    def saved(self, note: Note) -> Visit | None:
        response = response_of(self.store, self.batch, note)
        return unpacked(note, response) if response else None


class Source:
    def __init__(self, job: Job, since: int | None = None, part: int | None = None) -> None:
        """A `part` is one batch of the crawl, from 1."""
        self.job, self._store, self.since = job, job.store, since
        if not (listing := latest_listing(job.store)):
            name = job.session.id
            raise NotFoundError(
                "There is no finished crawl to export.",
                Advice("Crawl first.", f"`crawler-factory crawl {name}` makes one."),
            )
        self.listing, self.parts = listing, max(1, len(listing.batches))
        if part and part > self.parts:
            raise NotFoundError(f"The export has no part {part}. Its last is {self.parts}.")
        self._batches = list(listing.batches)[part - 1 : part] if part else list(listing.batches)
        self._is_first = part in (None, 1)
        self._earlier_listing = Listing.numbered(job.store, since)
        if since and not (self._earlier_listing and since <= listing.number):
            known = sorted(
                int(name[:-5]) for name in job.store.names(LISTINGS) if name.removesuffix(".json").isdigit()
            )
            numbers = ", ".join(str(number) for number in known if number <= listing.number)
            raise NotFoundError(f"There is no finished crawl {since} to compare with. There are: {numbers}.")

    @cached_property
    def earlier(self) -> dict[str, Entry]:
        """By address, the pages that had records in the crawl `since`."""
        entries = self._earlier_listing.entries(self._store) if self._earlier_listing else ()
        return {entry.page_url: entry for _, entry in entries if entry.records}

    def batches(self, *, with_recordless: bool = False) -> Iterator[list[ExportedPage]]:
        for batch in self._batches:
            entries = [
                entry
                for entry in self.listing.entries_of(self._store, batch)
                if (entry.records or (with_recordless and not self.since)) and not self._is_unchanged(entry)
            ]
            pages = good_pages_in(self._store, batch) if entries else {}
            if any(entry.records and entry.url not in pages for entry in entries):
                raise ConflictError("A later crawl has replaced this one meanwhile.", Advice("Export again."))
            yield [
                ExportedPage(self._store, batch, each, pages[each.url])
                for each in entries
                if each.url in pages
            ]

    def with_notes(self, *, with_recordless: bool = False) -> Iterator[tuple[ExportedPage, Note]]:
        for pages in filter(None, self.batches(with_recordless=with_recordless)):
            notes = {note.url: note for note in notes_in(self._store, pages[0].batch)}
            yield from ((page, notes[page.entry.url]) for page in pages)

    def gone(self) -> list[Entry]:
        """They come with the first part. A limited crawl speaks only for the pages that it asked for."""
        if not (self.earlier and self._is_first):
            return []
        now = [entry for _, entry in self.listing.entries(self._store)]
        kept, asked = {entry.page_url for entry in now if entry.records}, {entry.url for entry in now}
        return [
            each
            for url, each in self.earlier.items()
            if url not in kept and (each.url in asked or not self.listing.limit)
        ]

    def _is_unchanged(self, entry: Entry) -> bool:
        was = self.earlier.get(entry.page_url)
        return was is not None and was.records == entry.records
