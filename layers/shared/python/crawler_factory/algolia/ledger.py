"""Which crawlers and indices we made: this tenant's copy of the marks that they carry at Algolia."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Literal

from pydantic import AliasChoices, Field

from crawler_factory.algolia.calls import seconds_left
from crawler_factory.algolia.outside_changes import Written, fingerprint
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
    session: str = ""
    """Empty if it was built elsewhere."""
    id: str | None = None
    """None from the intent to create it until Algolia's answer is saved."""
    signature: str = Field("", validation_alias=AliasChoices("signature", "outline"))
    """What an unanswered create is recognised by, besides its name."""
    config: Written = Field(default_factory=Written)
    api_key: str | None = None
    """The fingerprint of the one that we gave it."""
    indices: list[str] = []
    """Format 1 had only the one of its own name."""
    own_settings: dict[str, int | bool] = {}
    """Set through run control, under the config's names. They hold over every build."""
    own_schedule: str | None = None
    """Set through run control. It holds until a build names a schedule."""

    @property
    def index_names(self) -> list[str]:
        return self.indices or [self.name]


class MadeForSite(Model):
    format: Literal[1, 2] = 2
    site: str
    mark: str = "site"
    """Part of the search key's description, by which it is found again. Format 1 made it at random."""
    crawlers: dict[str, MadeCrawler] = {}
    """By `Crawler.key`."""
    indices: dict[str, Written] = {}
    synonyms: dict[str, list[str]] = {}
    """By index, the ids of those that we wrote. A '?' among them marks a write that may not have ended."""
    pushed: set[str] = set()
    """The indices that hold our own crawl."""
    pushed_by: str = ""
    """The session that last pushed from here."""
    serials: dict[str, int] = {}
    """By index, the number of its mark as we last wrote or read it."""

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
        self._table, self._partition = ports.table, f"{tenant}/algolia/{app_id}/ledger"
        self._sites = Documents(ports.table, f"{tenant}/algolia/{app_id}/sites", MadeForSite)
        self._lock = Lock(ports, f"{tenant}/algolia/{app_id}/turns", "write", LEASE_SECONDS)

    @cached_property
    def id(self) -> str:
        """Tells this ledger's temporary indices from those of another machine."""
        own = secrets.token_hex(4)
        return self._table.add(self._partition, {"id": own}).get("id", own)

    def sites(self) -> list[MadeForSite]:
        return list(self._sites.all())

    def site(self, site: str) -> MadeForSite:
        return self._sites.get(fingerprint(site)) or MadeForSite(site=site)

    def save(self, made: MadeForSite) -> None:
        """Only while `locked`, which this renews."""
        self.renew()
        made.format = 2
        self._sites.change(fingerprint(made.site), lambda _: made, made)

    def renew(self) -> None:
        if not self._lock.renew():
            raise CrawlerFactoryError("This took so long that another build took over. Run it again.")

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
