"""Which crawlers and indices we made. It belongs to the tenant, so it outlasts any one session."""

import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from pydantic import Field

from crawler_factory.algolia.edits import Written, fingerprint
from crawler_factory.algolia.faults import seconds_left
from crawler_factory.errors import CrawlerFactoryError
from crawler_factory.job import Ports
from crawler_factory.models.base import Model
from crawler_factory.state.documents import Documents

LEASE_SECONDS = 600.0
QUEUE_SECONDS = 120.0


class MadeCrawler(Model):
    name: str
    category: str
    session: str
    id: str | None = None
    """None from the intent to create it until Algolia's answer is saved."""
    outline: str = ""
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

    def carry_on_under(self, names: Mapping[str, str]) -> None:
        """After a merge or a split, a category with a new key may carry on under an old one's name.

        `names` are those of the crawlers that are wanted, by key.
        """
        left_over = {each.name: key for key, each in self.crawlers.items() if key not in names}
        for key, name in names.items():
            if key not in self.crawlers and name in left_over:
                self.crawlers[key] = self.crawlers.pop(left_over.pop(name))


class _Turn(Model):
    format: Literal[1] = 1
    holder: str = ""
    token: str = ""
    until: float = 0


class Ledger:
    def __init__(self, ports: Ports, tenant: str, app_id: str) -> None:
        self._sites = Documents(ports.table, f"{tenant}/algolia/{app_id}/sites", MadeForSite)
        self._turns = Documents(ports.table, f"{tenant}/algolia/{app_id}/turns", _Turn)
        self._presence = ports.presence
        self._token = secrets.token_hex(8)

    def sites(self) -> list[MadeForSite]:
        return list(self._sites.all())

    def site(self, site: str) -> MadeForSite:
        return self._sites.get(fingerprint(site)) or MadeForSite(site=site)

    def save(self, made: MadeForSite) -> None:
        """Only during a turn, which this renews."""
        if not self._turns.change("write", lambda turn: self._mine() if turn.token == self._token else None):
            raise CrawlerFactoryError("This took so long that another build took over. Run it again.")
        made.format = 2
        self._sites.change(fingerprint(made.site), lambda _: made, made)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One writer at a time to an application: Algolia may accept two crawlers of one name."""

        def take(turn: _Turn) -> _Turn | None:
            return self._mine() if turn.until < time.time() or self._presence.is_gone(turn.holder) else None

        give_up = time.monotonic() + seconds_left(QUEUE_SECONDS)
        while not self._turns.change("write", take, _Turn()):
            if time.monotonic() > give_up:
                raise CrawlerFactoryError("Another build is writing to this application. Try again later.")
            time.sleep(0.2)
        try:
            yield
        finally:
            self._turns.change("write", lambda turn: _Turn() if turn.token == self._token else None)

    def _mine(self) -> _Turn:
        return _Turn(holder=self._presence.me(), token=self._token, until=time.time() + LEASE_SECONDS)
