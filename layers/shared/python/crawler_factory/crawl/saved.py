"""A crawl's state and its batches of records, and which earlier crawls still stand behind it."""

from datetime import datetime
from typing import Any, Literal

from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Explanation
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.extract import as_plain_text
from crawler_factory.storage import Documents, SessionStore

Record = dict[str, Any]


class Crawled(Model):
    url: str
    category: str | None = None
    records: list[Record] = []
    gap: Gap | None = None
    lost: bool = False
    """Whether it was lost to something that may pass, so that its last good records stand."""
    escaped: bool = False
    """Whether the records' `content` and `hierarchy` are HTML, as DocSearch takes them."""

    def plain_records(self) -> list[Record]:
        """With their text as a reader sees it."""
        return list(map(as_plain_text, self.records)) if self.escaped else self.records


class Batch(Model):
    pages: list[Crawled]
    kept: list[Crawled] = []
    """The lost ones, as they were when they were last read."""


class Run(Model):
    number: int = 0
    blueprint_version: int = 0
    limit: int | None = None

    def is_current(self, blueprint_version: int) -> bool:
        """Whether it is of the whole site, with that blueprint."""
        return not self.limit and self.blueprint_version == blueprint_version

    @property
    def folder(self) -> str:
        return f"crawls/{self.number}"

    @property
    def folders(self) -> list[str]:
        return [
            self.folder,
            *(f"{self.folder}/{name}" for name in ("notes", "outages", "responses", "shards")),
        ]


class Changes(Model):
    """Since the crawl before, in pages."""

    added: int = 0
    changed: int = 0
    gone: int = 0
    unchanged: int = 0
    lost: int = 0
    found: int = 0
    """Of those added, the ones that the inventory lacked."""
    examples: dict[str, list[str]] = {}
    """By the names above."""

    @property
    def with_records(self) -> int:
        return self.added + self.changed + self.unchanged


class CrawlState(Run):
    finished: bool = True
    earlier: list[Run] = []
    """The crawls whose records stand wherever this one has none to give, oldest first."""
    stage: Literal["plan-crawl", "crawl", "finish-crawl"] | None = None
    """None once it is finished, and for one that format 1 left unfinished."""
    error: Explanation | None = None
    base: int | None = None
    """The finished crawl that this one starts from."""
    from_saved: bool = False
    """Whether only the pages that the base lacks or lost are fetched."""
    started_at: datetime | None = None
    pages: int = 0
    shards: int = 0
    shards_followed: int = 0
    """How many of them have had their links looked through for unknown pages."""
    rounds: int = 0
    gaps: list[Gap] = []
    changes: Changes | None = None
    doubted_since: datetime | None = None
    """When a crawl first found most pages gone, if none has been accepted since."""

    @property
    def is_under_way(self) -> bool:
        """By what is stored. Its runner may have died."""
        return bool(self.stage) and not self.error

    @property
    def runs(self) -> list[Run]:
        own = Run(number=self.number, blueprint_version=self.blueprint_version, limit=self.limit)
        return [*self.earlier, own] if self.number else []


def crawl_state(store: SessionStore) -> CrawlState:
    return _states(store).get("latest") or CrawlState()


def update_state(store: SessionStore, seen: CrawlState, **fields: Any) -> bool:
    """False if another runner has moved the crawl on since `seen` was read."""

    def update(latest: CrawlState) -> CrawlState | None:
        is_the_same = (latest.number, latest.stage, latest.shards) == (seen.number, seen.stage, seen.shards)
        return latest.model_copy(update=fields) if is_the_same else None

    return _states(store).change("latest", update, CrawlState()) is not None


def _states(store: SessionStore) -> Documents[CrawlState]:
    return store.documents("crawl", CrawlState)


def batch_names(store: SessionStore, run: Run) -> list[str]:
    return [f"{run.folder}/{name.removesuffix('.json')}" for name in store.names(run.folder)]


def pages_in(store: SessionStore, batch: str) -> list[Crawled]:
    """No pages, if a crawl that has just finished has removed the batch."""
    saved = store.load(batch, Batch)
    return [*saved.pages, *saved.kept] if saved else []


def object_ids(page_url: str, count: int) -> list[str]:
    return [f"{digest(page_url)}-{number}" for number in range(count)]


def with_object_ids(page_url: str, records: list[Record]) -> list[Record]:
    """An extractor's own ids stay."""
    return [
        {"objectID": id} | record
        for id, record in zip(object_ids(page_url, len(records)), records, strict=True)
    ]
