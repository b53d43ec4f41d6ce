"""What a crawl saves, and which earlier crawls still stand behind it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.extract import as_plain_text
from crawler_factory.storage import SessionStore

PAGES_A_BATCH = 25
KEPT = "kept-"
"""Starts the name of a batch that was taken over from earlier crawls."""


class Crawled(Model):
    url: str
    category: str | None = None
    records: list[dict[str, Any]] = []
    gap: Gap | None = None
    lost: bool = False
    """Whether it was lost to something that may pass, so that its last good records stand."""
    escaped: bool = False
    """Whether the records' `content` and `hierarchy` are HTML, as DocSearch takes them."""
    documents: list[str] = []
    """Those that it links to."""

    def plain_records(self) -> list[dict[str, Any]]:
        """With their text as a reader sees it."""
        return list(map(as_plain_text, self.records)) if self.escaped else self.records


class Batch(Model):
    pages: list[Crawled]


class Run(Model):
    number: int = 0
    blueprint_version: int = 0
    limit: int | None = None

    @property
    def folder(self) -> str:
        return f"crawls/{self.number}"


class CrawlState(Run):
    finished: bool = True
    earlier: list[Run] = []
    """The crawls whose records stand wherever this one has none to give, oldest first."""

    @property
    def runs(self) -> list[Run]:
        own = Run(number=self.number, blueprint_version=self.blueprint_version, limit=self.limit)
        return [*self.earlier, own] if self.number else []


def batch_names(store: SessionStore, run: Run) -> list[str]:
    return [f"{run.folder}/{name.removesuffix('.json')}" for name in store.names(run.folder)]


def pages_in(store: SessionStore, batch: str) -> list[Crawled]:
    """No pages, if a crawl that has just finished has removed the batch."""
    saved = store.load(batch, Batch)
    return saved.pages if saved else []


def finish(store: SessionStore, state: CrawlState, lost: set[str]) -> None:
    """Takes over the last good records of the `lost` pages, and removes the crawls that this one replaces."""
    kept = _last_good(store, state.earlier, lost)
    number = 0
    while pages := list(islice(kept, PAGES_A_BATCH)):
        store.save(f"{state.folder}/{KEPT}{number:08}", Batch(pages=pages))
        number += 1
    standing = [run for run in state.earlier if state.limit is not None and run.limit is None]
    finished = state.model_copy(update={"finished": True, "earlier": standing})
    states = store.documents("crawl", CrawlState)
    # If another crawl has begun since, this one stands behind it, and that one tidies up.
    if states.change("latest", lambda latest: finished if latest.number == state.number else None):
        replaced = set(range(1, state.number)) - {run.number for run in standing}
        store.empty(*(Run(number=number).folder for number in replaced))


def _last_good(store: SessionStore, runs: list[Run], urls: set[str]) -> Iterator[Crawled]:
    wanted = set(urls)
    for batch in reversed([name for run in runs for name in batch_names(store, run)]):
        if not wanted:
            return
        for page in pages_in(store, batch):
            if page.url in wanted and not page.lost:
                wanted.remove(page.url)
                yield page
