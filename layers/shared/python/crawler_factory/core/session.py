"""One discovery of one site: what was asked for, and how far it has got."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from crawler_factory.core.errors import Explanation
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import SiteType

DEFAULT_RATE = 8.0
DEFAULT_LINK_SECONDS = 600.0

DONE = "done"
"""The last stage. `pipeline/stages.py` lists them all."""
Status = Literal["discovering", "waiting", "mapped", "ready", "paused", "failed", "cancelled"]
TransportName = Literal["http", "browser", "none"]
Source = Literal["sitemaps", "navigation", "links", "archives", "seeds"]


class SessionRef(Model):
    tenant: str = Field(pattern=r"^[A-Za-z0-9][\w.-]{0,63}$")
    session: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,63}$")


class Options(Model):
    job: Literal["discover", "map"] = "discover"
    rate: float = Field(DEFAULT_RATE, gt=0, allow_inf_nan=False)
    """Requests a second to one host."""
    sitemaps_only: bool = False
    link_seconds: float = Field(DEFAULT_LINK_SECONDS, gt=0, allow_inf_nan=False)
    """How long links are followed before the session pauses."""
    waits_for_answer: bool = False
    """Whether, with nobody at a keyboard, the session stops at its pre-flight report."""
    owner_allows_ai: bool = False
    """Lets a language model read a site that reserves its text, or is behind credentials."""
    subdomains: list[str] = []
    """Those chosen before the pre-flight report was seen, or `all`."""


class Answer(Model):
    """A person's yes to the pre-flight report."""

    subtree: str | None = Field(None, max_length=2000)
    subdomains: list[str] = Field([], max_length=100)


class Progress(Model):
    """For people to watch. Nothing is decided by it: a shard that is replayed counts twice."""

    sitemaps: int = 0
    urls: int = 0
    pages: int = 0


class Area(Model):
    """One entry of the scope: an origin, and the sub-tree of it that counts."""

    origin: str
    path: str = ""
    """No trailing slash, so it is empty for the whole origin."""

    @property
    def root(self) -> str:
        return self.origin + self.path


class Preflight(Model):
    site_type: SiteType
    sitemap_depth: int
    sitemap_count: int
    estimated_urls: list[int] | None
    """Low and high. With no sitemap there is nothing to estimate from."""
    estimated_seconds: list[int]
    languages: list[str]
    sections: list[str]
    """Top-level paths seen so far, to choose a sub-tree from."""
    subdomains: list[str]
    crawl_delay: float | None


class Session(Model):
    format: Literal[1, 2] = 2
    """The version of this record and of everything stored under the session."""
    id: str
    url: str
    """The address that was typed, tidied."""
    scheme_typed: bool = True
    trusted_origin: str | None = None
    """A private origin that the user typed on the command line, and so may be fetched."""
    has_credentials: bool = False
    """Whether the owner gave headers. They are kept with the secrets, and never here."""
    credentials_of: str | None = None
    """The session whose headers a re-discovery uses, so that it stores no secret of its own."""
    earlier: list[str] = []
    """For a re-discovery, the sessions whose copies of the site it may reuse. The original is last."""
    pages_from: str | None = None
    """After a repair, the re-discovery whose saved pages stand in for this session's own."""
    inventory_from: str | None = None
    """The same for its inventory. A re-discovery that saw only part of the site does not count."""
    from_folder: bool = False
    """Whether it is a copy of a folder's files, which are the place to change it."""
    created_at: datetime
    finished_at: datetime | None = None
    options: Options
    stage: str = "probe"
    status: Status = "discovering"
    error: str | None = None
    explanation: Explanation | None = None
    """The error as data. Format 1 kept only its words."""
    transport: TransportName = "http"
    """With "none", the site refused even a browser, and only the seed list is used."""
    ladder_level: int = 0
    """0 plain, 1 throttled, 2 in a browser, 3 refused there too, 4 going on from seeds alone."""
    reservations: list[str] = []
    """How the site opts out of AI use or mining. Its text must then be kept from language models."""
    home: str | None = None
    """Where the typed address led."""
    scope: list[Area] = []
    language_roots: list[str] = []
    preflight: Preflight | None = None
    answer: Answer | None = None
    gaps: list[Gap] = []
    """Those of first touch. Later steps keep theirs with their results."""
    links_until: float | None = None
    """When the time budget for following links runs out."""
    round: int = 1
    """Goes up when a finished walk is taken further, so that its results are made afresh."""
    url_count: int | None = None
    blueprint_version: int = 0
    pruned: bool = False
    """Whether retention has begun to remove its shards' URL lists, its saved pages and its credentials."""
    emptied: bool = False
    """Whether it has finished."""
    deleted: bool = False
    """Its row stays, so that its id is never given again."""
