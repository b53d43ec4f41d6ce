"""The one way to a site. Every request, and every redirect, passes robots.txt, the limiter and the guard."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Protocol

from crawler_factory.addresses.normalise import host_of, normalise, origin_of
from crawler_factory.fetching.blocks import HEAD_BYTES, wall_in
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.inflate import inflated, peek
from crawler_factory.fetching.limiter import Limiter
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.robots import USER_AGENT, Robots, RobotsFile
from crawler_factory.models.shard import digest
from crawler_factory.state.store import SessionStore

ATTEMPTS = 3
# A server that asks us to slow down will answer in the end; one that fails may not.
ATTEMPTS_WHEN_THROTTLED = 5
HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}


class Transport(Protocol):
    def open(self, url: str, headers: Mapping[str, str]) -> AbstractContextManager[Response]: ...

    def close(self) -> None: ...


class Fetcher:
    def __init__(
        self, transport: Transport, limiter: Limiter, limits: Limits, store: SessionStore, rate: float
    ) -> None:
        self.limits = limits
        self._transport = transport
        self._limiter = limiter
        self._store = store
        self._rate = rate
        self._robots: dict[str, Robots | FetchError] = {}
        self._robots_lock = threading.Lock()

    @contextmanager
    def open(
        self, url: str, limit: int, *, obey: bool = True, attempts: int = ATTEMPTS
    ) -> Iterator[Response]:
        """The answer at the end of `url`'s redirects, whatever its status. Its body comes inflated.

        Without `obey`, robots.txt is not asked: that is for robots.txt itself and the sitemaps it names.
        """
        trail: list[str] = []
        cookies: dict[str, dict[str, str]] = {}  # Some sites redirect until their cookie comes back.
        while True:
            jar = cookies.setdefault(origin_of(url), {})
            try:
                if obey and not self.robots(origin_of(url)).allows(url):
                    raise FetchError("robots", "robots.txt does not allow it")
                with self._open_one(url, limit, jar, attempts) as response:
                    if response.location is None:
                        response.redirected_from = trail
                        yield response
                        return
            except FetchError as error:
                error.url = url
                raise
            trail.append(url)
            jar.update(response.cookies)
            target = normalise(response.location, url)
            if target is None:
                raise FetchError("redirect", "it redirects to something that is not a web address")
            if len(trail) > self.limits.redirects or trail.count(target) > 1:
                raise FetchError("redirect", "it redirects in a loop")
            url = target

    def robots(self, origin: str) -> Robots:
        if origin not in self._robots:
            with self._robots_lock:
                if origin not in self._robots:
                    try:
                        self._robots[origin] = Robots(self._robots_file(origin))
                    except FetchError as error:
                        self._robots[origin] = error
        known = self._robots[origin]
        if isinstance(known, FetchError):
            raise FetchError(*known.args)
        return known

    def interval(self, origin: str) -> float:
        """Seconds between the starts of two requests."""
        robots = self._robots.get(origin)
        return max(1 / self._rate, (robots.crawl_delay or 0) if isinstance(robots, Robots) else 0)

    def close(self) -> None:
        self._transport.close()

    @contextmanager
    def _open_one(self, url: str, limit: int, cookies: dict[str, str], attempts: int) -> Iterator[Response]:
        headers = dict(HEADERS)
        if cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        for attempt in range(1, ATTEMPTS_WHEN_THROTTLED + 1):
            with ExitStack() as held:
                slot = held.enter_context(self._limiter.slot(host_of(url), self.interval(origin_of(url))))
                try:
                    response = held.enter_context(self._transport.open(url, headers))
                    head, response.chunks = peek(inflated(response.chunks, limit), HEAD_BYTES)
                except FetchError as error:
                    # Each time-out has already cost a long wait.
                    if error.may_pass and attempt < (
                        min(attempts, 2) if error.cause == "timeout" else attempts
                    ):
                        continue
                    raise
                if wall := wall_in(response.status, response.headers, head):
                    raise FetchError("blocked", f"{wall} answered in the site's place")
                slot.status, slot.retry_after = response.status, response.retry_after
                if not slot.troubled or attempt >= (
                    ATTEMPTS_WHEN_THROTTLED if slot.status == 429 else attempts
                ):
                    yield response
                    return

    def _robots_file(self, origin: str) -> RobotsFile:
        # All workers share a day's copy, which is as long as RFC 9309 lets one be kept.
        name = f"robots/{time.strftime('%Y-%m-%d', time.gmtime())}-{digest(origin)}"
        if not (file := self._store.load(name, RobotsFile)):
            file = self._fetch_robots(f"{origin}/robots.txt")
            self._store.save(name, file)
        return file

    def _fetch_robots(self, url: str) -> RobotsFile:
        body = bytearray()
        try:
            with self.open(url, self.limits.robots_bytes, obey=False) as response:
                if response.status == 429:
                    raise FetchError("blocked", "the server answers 429 to every request for robots.txt")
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
