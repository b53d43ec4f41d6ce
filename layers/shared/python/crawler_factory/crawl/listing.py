"""The list of a finished crawl's pages. It outlasts their records, for later crawls to be compared with."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from isal import isal_zlib

from crawler_factory.crawl.link_rank import level_of
from crawler_factory.crawl.notes import Note, notes_in
from crawler_factory.crawl.saved import Record, Run, batch_names, crawl_state, object_ids
from crawler_factory.extract import LINK_TEXT, MAX_RECORD_BYTES, size_of
from crawler_factory.storage import SessionStore

LISTINGS = "crawl-lists"
SPARE_BYTES = 50
"""For the digest that a push adds."""


class Entry(NamedTuple):
    url: str
    page_url: str
    records: str
    """Their hash, or nothing if it has none."""
    record_count: int
    own_ids: list[str]
    rank: float = 1
    """Its share of the links' weight, where 1 is the average."""
    copy_of: str | None = None
    """A page that has nearly its text, and comes before it."""
    link_texts: dict[str, int] | None = None

    @classmethod
    def of(cls, note: Note) -> Entry:
        return cls(
            note.url,
            note.url if note.page_url == note.url else note.page_url,
            note.records,
            note.count,
            note.own_ids,
        )

    def with_links(self, records: list[Record]) -> list[Record]:
        """With what only the whole site can tell: its rank, and on its smallest record what links call it."""
        records = [record | {"link_rank": level_of(self.rank)} for record in records]
        title = str(records[0].get("title")).lower() if records else ""
        texts = [text for text in self.link_texts or () if text != title]
        if not (records and texts):
            return records
        sizes = [size_of(record) for record in (records[:1] if "hierarchy" in records[0] else records)]
        while texts and min(sizes) + size_of({LINK_TEXT: texts}) > MAX_RECORD_BYTES - SPARE_BYTES:
            texts.pop()
        if texts:
            records[sizes.index(min(sizes))][LINK_TEXT] = texts
        return records

    @property
    def ids(self) -> list[str]:
        return self.own_ids or object_ids(self.page_url, self.record_count)


class Listing(Run):
    fetched_at: datetime | None = None
    """When the site was last asked for all of these pages."""
    finished_at: datetime | None = None
    """When the crawl that asked for them ended."""
    has_records: bool = True
    lost: int = 0
    """Pages."""
    site_as_of: str = ""
    """Changes when the walk is taken further or a repair is approved."""
    batches: dict[str, tuple[int, int]] = {}
    """Each with the bytes of its entries."""

    @classmethod
    def numbered(cls, store: SessionStore, number: int | None) -> Listing | None:
        return store.load(f"{LISTINGS}/{number}", cls) if number else None

    @property
    def age(self) -> timedelta:
        """Nothing, for a crawl of format 1, which kept no time."""
        return datetime.now(UTC) - self.finished_at if self.finished_at else timedelta()

    def save(self, store: SessionStore, batches: Iterable[tuple[str, list[Entry]]]) -> None:
        parts, start = [], 0
        for batch, entries in batches:
            parts.append(isal_zlib.compress(json.dumps(entries).encode()))
            self.batches[batch] = start, (start := start + len(parts[-1]))
        store.write(self._blob, b"".join(parts))
        store.save(f"{LISTINGS}/{self.number}", self)

    def entries_of(self, store: SessionStore, batch: str) -> list[Entry]:
        return _entries_in(store.must_read(self._blob, *self.batches[batch]))

    def entries(self, store: SessionStore) -> Iterator[tuple[str, Entry]]:
        """Each with its batch."""
        data = store.must_read(self._blob)
        for batch, (start, end) in self.batches.items():
            yield from ((batch, entry) for entry in _entries_in(data[start:end]))

    @property
    def _blob(self) -> str:
        return f"{LISTINGS}/{self.number}.entries"


def latest_listing(store: SessionStore) -> Listing | None:
    """That of the last finished crawl of the whole site, or else of the last limited one."""
    state = crawl_state(store)
    for run in sorted(state.runs, key=lambda run: (run.limit is not None, -run.number)):
        listing = Listing.numbered(store, run.number)
        if not listing and run.number == state.number and state.finished and not state.started_at:
            listing = Listing(**dict(run))  # Format 1 made none.
            listing.save(
                store,
                ((name, list(map(Entry.of, notes_in(store, name)))) for name in batch_names(store, run)),
            )
        if listing:
            return listing
    return None


def _entries_in(data: bytes) -> list[Entry]:
    return [Entry(*row) for row in json.loads(isal_zlib.decompress(data))]
