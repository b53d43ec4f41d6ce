"""What a push will do or has done, and the last one that a session made."""

from datetime import datetime
from typing import Literal

from crawler_factory.algolia.attempts import PUSH
from crawler_factory.algolia.findings import BuildFinding, blockers_among
from crawler_factory.algolia.previewing import IndexView
from crawler_factory.core.model import Model
from crawler_factory.job import Job


class IndexChange(Model):
    index: str
    category: str
    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    kept: int = 0
    """Left as they are at Algolia, because the crawl lost their pages."""

    @property
    def size_before(self) -> int:
        return self.changed + self.unchanged + self.kept + self.removed

    @property
    def size_after(self) -> int:
        return self.size_before + self.added - self.removed


class Push(Model):
    """What a push will do, or has done."""

    format: Literal[1] = 1
    app_id: str
    crawl: int
    changes: list[IndexChange]
    findings: list[BuildFinding]
    indices: list[IndexView]
    left_over_indices: list[str] = []
    """Pushed earlier, and no longer in the blueprint."""
    search_key: str | None = None
    pushed_at: datetime | None = None

    @property
    def blockers(self) -> list[BuildFinding]:
        return blockers_among(self.findings)


def last_push(job: Job) -> Push | None:
    return job.store.load(PUSH, Push)


def save_push(job: Job, push: Push) -> None:
    job.store.save(PUSH, push)
