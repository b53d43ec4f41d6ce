"""How much of the site the walk is likely to have seen."""

from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.core.session import Source

SourceState = Literal["worked", "partial", "none", "blocked", "failed", "skipped"]


class SourceReport(Model):
    source: Source
    state: SourceState
    urls: int = 0


class Coverage(Model):
    level: Literal["high", "medium", "low"]
    sitemap_share: float | None = None
    """The share of the linked pages that the sitemaps list."""
    sources: list[SourceReport]

    def in_words(self) -> str:
        share = (
            ""
            if self.sitemap_share is None
            else f" The sitemaps list {self.sitemap_share:.0%} of linked pages."
        )
        states = ", ".join(f"{report.source} {report.state}" for report in self.sources)
        return f"Coverage is {self.level}: {states}.{share}"
