"""The result of a check, which a session keeps until its next."""

from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.crawl.check_findings import CheckFinding
from crawler_factory.storage import SessionStore

SAVED_AS = "checks/latest"


class Miss(Model):
    kind: str
    query: str
    expected: str
    got: str | None
    cause: str


class Score(Model):
    queries: int
    first: float | None
    """The share whose page was the first hit."""


class SearchTest(Score):
    kinds: dict[str, Score]
    misses: list[Miss]
    where: Literal["here", "algolia"] = "here"
    link_text: bool
    """Whether the records had the text of the links to them."""
    without_link_text: dict[str, Score] = {}
    """If they had, the `kinds` that Algolia's crawler would give."""


class Mend(Model):
    """What `check --fix` changed in one group."""

    category: str
    group: str
    change: str
    faults_before: int
    faults_after: int
    """Counted on the same sample of its pages."""
    url: str
    before: dict[str, object]
    after: dict[str, object]
    """That page's first record, shortened."""


class CheckReport(Model):
    format: Literal[1] = 1
    session: str
    blueprint_version: int
    crawl: int | None
    """None if only the discovery's samples were examined."""
    pages: int
    findings: list[CheckFinding]
    search: SearchTest | None = None
    mends: list[Mend] = []

    @property
    def serious(self) -> list[CheckFinding]:
        return [finding for finding in self.findings if finding.serious]


def last_check(store: SessionStore) -> CheckReport | None:
    return store.load(SAVED_AS, CheckReport)


def save_check(store: SessionStore, report: CheckReport) -> None:
    store.save(SAVED_AS, report)
