"""What a crawl keeps of each page beside its records: its response, its links, and hashes to compare by."""

import json
from datetime import datetime
from hashlib import sha1
from typing import NamedTuple

from isal import isal_zlib
from pydantic import TypeAdapter

from crawler_factory.content import Page
from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.crawl.saved import Batch, Crawled, object_ids, pages_in, with_object_ids
from crawler_factory.fetching import FetchResult, Visit
from crawler_factory.storage import SessionStore

KEPT_HEADERS = frozenset(
    {"cache-control", "content-disposition", "content-language", "content-type", "date", "etag", "expires"}
    | {"last-modified", "link", "server", "tdm-reservation", "vary", "x-robots-tag"}
)
"""Any other may hold a cookie or a token."""


class Note(Model):
    url: str
    """The address that was asked for."""
    result: FetchResult | None = None
    """None if no response is saved."""
    fetched_at: datetime | None = None
    headers: dict[str, str] = {}
    body: str = ""
    """A hash, as are the next two."""
    made_by: str = ""
    records: str = ""
    page_url: str = ""
    """Where it ended, which is what its records' ids are made from."""
    count: int = 0
    own_ids: list[str] = []
    """Only if the extractor gave any."""
    group: str | None = None
    lost: bool = False
    """If so, all the rest is from when it was last read."""
    closed_since: datetime | None = None
    """When it began to answer 401 or 403, if it still does."""
    links: dict[str, list[str]] = {}
    """Those in its text, each with what it says."""
    menu: list[str] = []
    sketch: list[int] = []
    title: str = ""
    """A hash."""
    language: str = ""
    """As it declares it, if it gave records or is an untranslated copy."""
    notice: tuple[str, str] | None = None
    """Its title and first words, if it says "not found" with status 200."""
    place: tuple[int, int] = (0, 0)
    """The bytes of its response, in its batch's blob."""

    def note_records(self, page_url: str, crawled: Crawled) -> None:
        ids = [str(record["objectID"]) for record in crawled.records]
        self.page_url, self.count = page_url, len(ids)
        self.own_ids = [] if ids == object_ids(page_url, len(ids)) else ids
        self.records = digest(json.dumps([crawled.category, crawled.records])) if ids else ""


class Outcome(NamedTuple):
    """All that comes of one page."""

    crawled: Crawled
    note: Note
    response: bytes = b""
    """As `packed` makes it."""
    kept: Crawled | None = None


_NOTES = TypeAdapter(list[Note], config={"defer_build": True})


def body_hash(seen: Visit) -> str:
    markup = seen.page.html if seen.page else seen.body
    assert isinstance(markup, bytes)
    return sha1(markup, usedforsecurity=False).hexdigest()


def packed(seen: Visit) -> bytes:
    """The body, and after it the markup if that differs: a browser's, or a document's."""
    markup = seen.page.html if seen.page and seen.page.html is not seen.body else b""
    assert isinstance(markup, bytes)
    return isal_zlib.compress(b"%d\n" % len(seen.body) + seen.body + markup, 1)


def unpacked(note: Note, response: bytes) -> Visit:
    assert note.result, "its response is saved"
    size, _, rest = isal_zlib.decompress(response).partition(b"\n")
    body, markup = rest[: int(size)], rest[int(size) :]
    has_page = note.result.kind != "document" or markup
    page = Page(note.result.url, markup or body, note.result.content_type) if has_page else None
    return Visit(note.result, page, note.headers, body)


def save_batch(store: SessionStore, batch: str, outcomes: list[Outcome]) -> None:
    """The records go last, since readers go by them."""
    start = 0
    for outcome in outcomes:
        outcome.note.place = start, (start := start + len(outcome.response))
    notes = [outcome.note for outcome in outcomes]
    targets = sorted({url for note in notes for links in (note.links, note.menu) for url in links})
    store.write(_beside(batch, "responses"), b"".join(outcome.response for outcome in outcomes))
    store.write(
        _beside(batch, "notes"),
        isal_zlib.compress(" ".join(targets).encode() + b"\n" + _NOTES.dump_json(notes), 1),
    )
    store.save(
        batch,
        Batch(pages=[each.crawled for each in outcomes], kept=[each.kept for each in outcomes if each.kept]),
    )


def delete_batch(store: SessionStore, batch: str) -> None:
    for name in (f"{batch}.json", _beside(batch, "notes"), _beside(batch, "responses")):
        store.delete(name)


def notes_in(store: SessionStore, batch: str) -> list[Note]:
    if data := store.read(_beside(batch, "notes")):
        return _NOTES.validate_json(isal_zlib.decompress(data).partition(b"\n")[2])
    notes = []
    for page in good_pages_in(store, batch).values():  # Format 1 kept only the records.
        notes.append(Note(url=page.url))
        notes[-1].note_records(page.url, page)
    return notes


def targets_in(store: SessionStore, batch: str) -> list[str]:
    """Everything that its pages link to."""
    return isal_zlib.decompress(store.must_read(_beside(batch, "notes"))).partition(b"\n")[0].decode().split()


def good_pages_in(store: SessionStore, batch: str) -> dict[str, Crawled]:
    """By URL. For a lost page, it is the last good one."""
    pages = {page.url: page for page in pages_in(store, batch) if not page.lost}
    for page in pages.values():
        if page.records and "objectID" not in page.records[0]:  # Format 1 gave none.
            page.records = with_object_ids(page.url, page.records)
    return pages


def response_of(store: SessionStore, batch: str, note: Note) -> bytes:
    start, end = note.place
    return (store.read(_beside(batch, "responses"), start, end) if end > start else None) or b""


def _beside(batch: str, folder: str) -> str:
    run, _, name = batch.rpartition("/")
    return f"{run}/{folder}/{name}"
