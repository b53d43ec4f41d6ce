"""What run control tells about a crawler."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from crawler_factory.algolia.crawler_api import last_start
from crawler_factory.core.model import Model

State = Literal["idle", "running", "paused", "failed", "done", "unknown"]


class CrawlerStatus(Model):
    id: str
    name: str
    source: Literal["factory", "manual"] = "manual"
    site: str | None = None
    session: str | None = None
    category: str | None = None
    state: State = "unknown"
    problem: str | None = None
    last_started: datetime | None = None
    last_ended: datetime | None = None


class CrawlerPage(Model):
    crawlers: list[CrawlerStatus]
    page: int
    per_page: int
    total: int


class Outcome(Model):
    crawler: str
    """As it was asked for: an id or a name."""
    ok: bool
    message: str


class UrlCount(Model):
    status: str
    reason: str
    in_words: str
    count: int


class CrawlLog(Model):
    id: str
    started: datetime | None
    ended: datetime | None
    done: int
    skipped: int
    failed: int


def state_of(crawler: dict[str, Any]) -> State:
    """Algolia's `running` means only "not paused"."""
    if crawler.get("blocked"):
        return "failed"
    if not crawler.get("running"):
        return "paused"
    if crawler.get("reindexing"):
        return "running"
    return "done" if last_start(crawler) else "idle"


def url_count_of(row: dict[str, Any]) -> UrlCount:
    reason = row.get("reason") or ""
    return UrlCount(
        status=row["status"].lower(),
        reason=reason,
        in_words=row.get("readable") or reason,
        count=row.get("count", row.get("nbUrls", 0)),
    )


def log_of(run: dict[str, Any]) -> CrawlLog:
    return CrawlLog(
        id=run["id"],
        started=run.get("crawlStartedAt"),
        ended=run.get("crawlCompletedAt"),
        done=run.get("urlsDone") or 0,
        skipped=run.get("urlsSkipped") or 0,
        failed=run.get("urlsFailed") or 0,
    )


class CrawlerSettings(Model):
    """Those that can be changed here. What is left out stays."""

    rate_limit: int | None = Field(None, ge=1, le=100)
    max_urls: int | None = Field(None, ge=1, le=15_000_000)
    render_java_script: bool | None = None
    ignore_canonical_to: bool | None = None


class IndexFacts(Model):
    name: str
    records: int
    updated_at: datetime | None
    fields: dict[str, float]
    """For each attribute, the share of its first thousand records that have it."""


SortedBy = Literal["name", "state", "last_ended", "source"]
