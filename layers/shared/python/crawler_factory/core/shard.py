"""The unit of the walk and of a crawl: one sitemap file, or one batch of pages."""

from typing import Literal

from crawler_factory.core.digest import digest
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model

Lead = Literal["declared", "indexed", "guessed", "lookalike"]
"""How we came to a sitemap: robots.txt, an index, a well-known path, or a page entry named like one."""


class Lease(Model):
    holder: str
    until: float


class Part(Model):
    """A stored run of a shard's URLs, named after the entries that it was made from."""

    name: str
    urls: int
    gaps: list[Gap] = []


class Shard(Model):
    id: str
    kind: Literal["sitemap", "links", "crawl"]
    urls: list[str]
    """The sitemap's address, or the pages to read. A crawl's has only its first, and the rest in a blob."""
    depth: int = 1
    """In a crawl, the crawl's number: the next one uses the row again."""
    lead: Lead = "indexed"
    suspect: bool = False
    """Listed by an index that looks self-generating."""
    state: Literal["pending", "done", "absent", "failed"] = "pending"
    lease: Lease | None = None
    parts: list[Part] = []
    children: int = 0
    languages: list[str] = []
    language_roots: list[str] = []
    """Such as https://example.com/fr, where there may be a sitemap that nothing declares."""
    gaps: list[Gap] = []

    @classmethod
    def of_sitemap(cls, url: str, lead: Lead, depth: int = 1, suspect: bool = False) -> Shard:
        return cls(
            id=cls.sitemap_id(url), kind="sitemap", urls=[url], lead=lead, depth=depth, suspect=suspect
        )

    @classmethod
    def of_links(cls, urls: list[str], depth: int) -> Shard:
        return cls(id=f"links-{digest(' '.join(urls))}", kind="links", urls=urls, depth=depth)

    @staticmethod
    def sitemap_id(url: str) -> str:
        return f"sitemap-{digest(url)}"

    @property
    def url_count(self) -> int:
        return sum(part.urls for part in self.parts)

    @property
    def all_gaps(self) -> list[Gap]:
        return self.gaps + [gap for part in self.parts for gap in part.gaps]

    @property
    def vouched_for(self) -> bool:
        """Whether the site itself says that this is a sitemap."""
        return self.lead in ("declared", "indexed")

    @property
    def has_entries(self) -> bool:
        return self.kind == "sitemap" and self.state != "absent" and bool(self.parts or self.children)
