"""Why a URL could not be read."""

from typing import Literal

from crawler_factory.core.errors import CrawlerFactoryError

Cause = Literal[
    "unknown_host",
    "refused",
    "tls",
    "timeout",
    "broken",
    "too_slow",
    "too_large",
    "redirect",
    "private_address",
    "robots",
    "robots_unreadable",
    "busy",
    "crawl_delay",
    "no_browser",
    "blocked",
    "status",
    "not_a_sitemap",
]


class FetchError(CrawlerFactoryError):
    """`reason` names no page, so that the gaps with one cause fold into one."""

    def __init__(self, cause: Cause, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.args = (cause, reason, status)  # What a worker process pickles.
        self.status = status
        self.url: str | None = None
        """Where in a chain of redirects it happened."""
        self.cause = cause
        self.reason = reason

    @property
    def is_refusal(self) -> bool:
        return self.cause == "blocked" or self.status in (401, 403, 429)

    @property
    def is_absence(self) -> bool:
        return self.cause == "not_a_sitemap" or self.status in (404, 410)

    @property
    def may_pass(self) -> bool:
        return self.cause in ("timeout", "broken")
