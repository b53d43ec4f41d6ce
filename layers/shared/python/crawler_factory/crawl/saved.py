"""What a crawl saves."""

from typing import Any

from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap


class Crawled(Model):
    url: str
    category: str | None = None
    records: list[dict[str, Any]] = []
    gap: Gap | None = None


class Batch(Model):
    pages: list[Crawled]


class CrawlState(Model):
    number: int = 0
    blueprint_version: int = 0
    limit: int | None = None
    finished: bool = True

    @property
    def folder(self) -> str:
        return f"crawls/{self.number}"
