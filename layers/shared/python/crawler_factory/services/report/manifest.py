"""The evidence manifest, as it is exported."""

from datetime import date
from typing import Literal

from crawler_factory.core.coverage import Coverage
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.crawl import CheckReport

Quality = Literal["present", "brief", "thin", "stale", "documents_only", "external", "not_read"]
ItemState = Literal["found", "external", "mentioned", "absent", "not_assessed"]
ProbeOutcome = Literal["found", "external", "missing", "soft_404", "robots", "unreachable", "out_of_time"]


class RobotsRules(Model):
    """Those of one origin that apply to our crawler."""

    origin: str
    status: int
    allow: list[str]
    disallow: list[str]
    crawl_delay: float | None


class SampledPage(Model):
    url: str
    title: str
    words: int
    headings: int
    dated: date | None
    """The latest date that the page gives for itself."""


class Branch(Model):
    path: str
    url_count: int


class SiteSection(Model):
    path: str
    url_count: int = 0
    """Pages, not counting documents."""
    document_count: int = 0
    types: dict[str, int] = {}
    """Pages by category, scaled up from the census's samples."""
    branches: list[Branch] = []
    quality: Quality = "not_read"
    samples: list[SampledPage] = []


class PathProbe(Model):
    url: str
    outcome: ProbeOutcome


class ItemFinding(Model):
    name: str
    state: ItemState
    decided_by: Literal["inventory", "probe", "text"] | None
    """The last step that was needed. None if the item was not assessed."""
    because: str
    url: str | None = None
    quotation: str | None = None
    probes: list[PathProbe] = []


class Manifest(Model):
    format: Literal[1] = 1
    session: str
    blueprint_version: int
    site: str
    site_type: str
    discovered_on: date
    url_count: int
    document_count: int
    paused: bool
    languages: list[str]
    coverage: Coverage
    scope: list[str]
    subdomains: list[str]
    """All that were seen, in scope or not."""
    robots: list[RobotsRules]
    opt_outs: list[str]
    gaps: list[Gap]
    sections: list[SiteSection]
    pages_searched: int
    concepts: list[ItemFinding]
    documents: list[ItemFinding]
    check: CheckReport | None = None
