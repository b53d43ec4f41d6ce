"""The WAF ladder: when a refusal is worth trying a browser for, and how far up the session is."""

from enum import IntEnum
from typing import Literal

from crawler_factory.core.session import Session, TransportName
from crawler_factory.fetching.errors import FetchError
from crawler_factory.storage import SessionStore

Wanted = Literal["robots", "sitemap", "guess", "page", "notice"]
"""A `sitemap` is one that the site names; a `guess` and a `notice`, such as ai.txt, may not exist."""

PERSISTENT_REFUSALS = 3
FAILED_TRIALS = 2
"""For each kind of thing wanted. After these, a 403 is taken at its word."""


class Level(IntEnum):
    PLAIN = 0
    THROTTLED = 1
    BROWSER = 2
    REFUSED = 3
    SEEDS_ONLY = 4


class Ladder:
    """Its state is in the session, so that one worker's climb holds for the rest, and for `resume`."""

    def __init__(self, store: SessionStore, session: Session) -> None:
        self._store = store
        self._session = session
        self._has_read_inner_page = False

    @property
    def transport(self) -> TransportName:
        return self._session.transport

    def reach(self, level: Level, transport: TransportName | None = None) -> None:
        if transport:
            self._session = self._store.update(ladder_level=int(level), transport=transport)
        elif self._session.ladder_level < level:
            self._session = self._store.session()
            if self._session.ladder_level < level:
                self._session = self._store.update(ladder_level=int(level))

    def note_plain_page(self, url: str) -> None:
        if not self._has_read_inner_page and (home := self._store.session().home) and url != home:
            self._has_read_inner_page = True
            self._store.count("plain-inner-pages", 1)

    def note_failed_trial(self, wanted: Wanted) -> None:
        self._store.count(f"failed-trials-{wanted}", 1)

    def calls_for_browser(self, error: FetchError, wanted: Wanted, *, robots_refused: bool) -> bool:
        if wanted == "robots":
            # After a bare 403 the home page decides: object stores answer so for a file that they lack.
            return error.cause in ("blocked", "timeout") or error.status == 429
        if wanted == "notice" or (error.cause != "blocked" and error.status not in (403, 429)):
            return False
        self._session = self._store.session()
        if self.transport == "browser" or (wanted == "page" and not self._session.home):
            return True
        # Once we are in, a 429 asks for patience and not for another client.
        if error.status == 429 or self._store.count(f"failed-trials-{wanted}") >= FAILED_TRIALS:
            return False
        if error.cause == "blocked" or wanted == "sitemap":
            return True
        if wanted == "guess":
            return not robots_refused
        # Where other pages are open, one that is closed is more likely private than walled.
        is_persistent = self._store.count("refused-pages", 1) >= PERSISTENT_REFUSALS
        return is_persistent or not self._store.count("plain-inner-pages")
