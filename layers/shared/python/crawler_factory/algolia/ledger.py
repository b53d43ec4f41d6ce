"""Which crawlers and indices we made. It belongs to the tenant, so it outlasts any one session."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from pydantic import AliasChoices, Field

from crawler_factory.algolia.calls import seconds_left
from crawler_factory.algolia.edits import Written, fingerprint
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.job import Lock, LockTimeoutError, Ports
from crawler_factory.storage import Documents

LEASE_SECONDS = 600.0
QUEUE_SECONDS = 120.0


class MadeCrawler(Model):
    name: str
    category: str
    session: str
    id: str | None = None
    """None from the intent to create it until Algolia's answer is saved."""
    signature: str = Field("", validation_alias=AliasChoices("signature", "outline"))
    """What an unanswered create is recognised by, besides its name."""
    config: Written = Field(default_factory=Written)
    own_schedule: str | None = None
    """Set through run control. It holds until a build names a schedule."""


class MadeForSite(Model):
    format: Literal[1, 2] = 2
    site: str
    mark: str = Field(default_factory=lambda: secrets.token_hex(6))
    """Part of the search key's description, by which it is found again."""
    crawlers: dict[str, MadeCrawler] = {}
    """By `Crawler.key`."""
    indices: dict[str, Written] = {}
    synonyms: dict[str, list[str]] = {}
    """By index, the ids of those that we wrote. A '?' among them marks a write that may not have ended."""

    def carry_on_under(self, names: Mapping[str, str]) -> None:
        """After a merge or a split, a category with a new key may carry on under an old one's name.

        `names` are those of the crawlers that are wanted, by key.
        """
        left_over = {each.name: key for key, each in self.crawlers.items() if key not in names}
        for key, name in names.items():
            if key not in self.crawlers and name in left_over:
                self.crawlers[key] = self.crawlers.pop(left_over.pop(name))


class Ledger:
    def __init__(self, ports: Ports, tenant: str, app_id: str) -> None:
        self._sites = Documents(ports.table, f"{tenant}/algolia/{app_id}/sites", MadeForSite)
        self._lock = Lock(ports, f"{tenant}/algolia/{app_id}/turns", "write", LEASE_SECONDS)

    def sites(self) -> list[MadeForSite]:
        return list(self._sites.all())

    def site(self, site: str) -> MadeForSite:
        return self._sites.get(fingerprint(site)) or MadeForSite(site=site)

    def save(self, made: MadeForSite) -> None:
        """Only while `locked`, which this renews."""
        if not self._lock.renew():
            raise CrawlerFactoryError("This took so long that another build took over. Run it again.")
        made.format = 2
        self._sites.change(fingerprint(made.site), lambda _: made, made)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time to an application: Algolia may accept two crawlers of one name."""
        try:
            with self._lock.held(Deadline.after(seconds_left(QUEUE_SECONDS))):
                yield
        except LockTimeoutError:
            raise CrawlerFactoryError(
                "Another build is writing to this application.", Advice("Try again later.")
            ) from None
