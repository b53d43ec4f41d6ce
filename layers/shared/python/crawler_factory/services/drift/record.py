"""What is stored about a session's re-discoveries."""

from datetime import datetime
from typing import Literal

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.job import Job

Kind = Literal[
    "new_section",
    "vanished_section",
    "count",
    "unmatched",
    "robots",
    "waf",
    "unreachable",
    "field",
    "check",
    "crawler_blocked",
    "crawler_stale",
    "crawl_short",
]


class Change(Model):
    kind: Kind
    message: str
    section: str | None = None
    category: str | None = None
    group: str | None = None
    field: str | None = None
    before: float | None = None
    after: float | None = None
    examples: list[str] = []


class Report(Model):
    format: Literal[1] = 1
    session: str
    fresh_session: str
    blueprint_version: int
    at: datetime
    complete: bool
    """Whether the site was walked whole. If not, nothing counts as gone."""
    gaps: list[Gap] = []
    changes: list[Change]
    repair: list[str] = []
    """The diff to approve, a line at a time."""


class Comparison(Report):
    repaired: Blueprint | None = None

    def shown(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude={"repaired"})


def last_comparison(job: Job) -> Comparison | None:
    return job.store.load("drift/comparison", Comparison)


def save_comparison(job: Job, comparison: Comparison) -> None:
    job.store.save("drift/comparison", comparison)
