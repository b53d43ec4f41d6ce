"""Each origin's robots.txt, read once for all workers."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager

from crawler_factory.core.digest import digest
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.robots import Robots, RobotsFile
from crawler_factory.storage import SessionStore
from crawler_factory.urls import origin_of

Opener = Callable[[str], AbstractContextManager[Response]]


class Rules:
    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self._known: dict[str, Robots | FetchError] = {}
        self._read_on: dict[str, str] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._read_again: set[str] = set()
        self._fetching: set[str] = set()
        self._fetched: set[str] = set()

    def of(self, origin: str, opener: Opener) -> Robots:
        if self._read_on.get(origin) != (today := _today()):
            with self._locks[origin]:
                if self._read_on.get(origin) != today:
                    if not self._read_on:
                        self._forget_failed_landing()
                    fresh = self._saved(origin) or self._fetch(origin, opener)
                    # While the file cannot be reached, RFC 9309 lets an older copy stand.
                    if isinstance(fresh, Robots) or origin not in self._known:
                        self._known[origin] = fresh
                    self._read_on[origin] = today
        known = self._known[origin]
        if isinstance(known, FetchError):
            raise FetchError(*known.args)
        return known

    def recall(self, origin: str) -> None:
        """Take up another worker's copy, if there is one, without asking the site."""
        if origin not in self._known and (saved := self._saved(origin)):
            self._known.setdefault(origin, saved)

    def read_again_if_refused(self, origin: str, opener: Opener) -> None:
        """A wall may have been hiding rules that another client is shown."""
        if self.was_refused(origin):
            with self._locks[origin]:
                if origin not in self._read_again:
                    self._read_again.add(origin)
                    self._known[origin] = self._fetch(origin, opener)

    def read_again_if_closed(self, url: str, opener: Opener) -> None:
        """The owner may have opened the page since an earlier run saved its copy. Asks the site once."""
        origin = origin_of(url)
        if self.of(origin, opener).allows(url):
            return
        with self._locks[origin]:
            if origin not in self._fetched and isinstance(fresh := self._fetch(origin, opener), Robots):
                self._known[origin] = fresh

    def is_being_fetched(self, origin: str) -> bool:
        return origin in self._fetching

    def was_refused(self, origin: str) -> bool:
        known = self._known.get(origin)
        return isinstance(known, Robots) and known.file.was_refused

    def crawl_delay(self, origin: str) -> float:
        known = self._known.get(origin)
        return (known.crawl_delay or 0) if isinstance(known, Robots) else 0

    def _forget_failed_landing(self) -> None:
        """A session that was turned away is resumed once the owner lets it in, and must then ask anew.

        The only page that it can have saved is its home page, perhaps as closed by the old rules.
        """
        if self._store.session().home or not self._store.names("robots"):
            return
        for folder in ("pages", "robots"):
            for name in self._store.names(folder):
                self._store.delete(f"{folder}/{name}")

    def _saved(self, origin: str) -> Robots | None:
        file = self._store.load(_name(origin), RobotsFile)
        return Robots(file) if file else None

    def _fetch(self, origin: str, opener: Opener) -> Robots | FetchError:
        self._fetching.add(origin)
        self._fetched.add(origin)
        try:
            file = _read(f"{origin}/robots.txt", opener)
        except FetchError as error:
            return error
        finally:
            self._fetching.discard(origin)
        self._store.save(_name(origin), file)
        return Robots(file)


def last_saved_robots(store: SessionStore, origin: str) -> RobotsFile | None:
    names = [name for name in store.names("robots") if name.endswith(f"{digest(origin)}.json")]
    return store.load(f"robots/{names[-1].removesuffix('.json')}", RobotsFile) if names else None


def keep_as_earlier_robots(store: SessionStore, origin: str, file: RobotsFile) -> None:
    """To be compared with. It is never obeyed in place of today's."""
    store.save(f"robots/0000-00-00-{digest(origin)}", file)


def _today() -> str:
    """A day is as long as RFC 9309 lets a copy be kept."""
    return time.strftime("%Y-%m-%d", time.gmtime())


def _name(origin: str) -> str:
    return f"robots/{_today()}-{digest(origin)}"


def _read(url: str, opener: Opener) -> RobotsFile:
    body = bytearray()
    try:
        with opener(url) as response:
            if response.status == 429:
                raise response.as_error()
            if response.status >= 500:
                raise FetchError("robots_unreadable", f"robots.txt answers {response.status}")
            for chunk in response.chunks if response.ok else ():
                body += chunk
    except FetchError as error:
        if error.cause == "redirect":  # RFC 9309 lets this count as no file.
            return RobotsFile(url=url, status=404)
        if error.cause != "too_large":
            raise
        del body[body.rfind(b"\n") + 1 :]
    return RobotsFile(url=response.url, status=response.status, text=body.decode("utf-8-sig", "replace"))
