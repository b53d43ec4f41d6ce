"""What a page in the browser asks for, made to pass robots.txt, the limiter and the limits on size."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Protocol

from crawler_factory.fetching.browser.paused import Paused
from crawler_factory.fetching.credentials import Credentials
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.inflate import capped
from crawler_factory.fetching.limiter import AT_ONCE, Slot
from crawler_factory.fetching.limits import MB, Limits

MOST_WAITING = 300
CACHE_BYTES = 32 * MB
# Styles stay: a script may wait for one. Images, fonts, media and beacons add no text.
_LOADED = {"Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"}
_CACHED = {"Script", "Stylesheet"}


class Manners(Protocol):
    def admit(self, url: str) -> AbstractContextManager[Slot]:
        """Wait for leave to ask for `url`, or raise."""


class Gate:
    def __init__(self, manners: Manners, credentials: Credentials, limits: Limits) -> None:
        self._manners = manners
        self._credentials = credentials
        self._limits = limits
        self._threads = ThreadPoolExecutor(2 * AT_ONCE)
        self._room = threading.Semaphore(MOST_WAITING)
        # Every page of an app has the same bundle, which the site should send once.
        self._cache: dict[str, tuple[dict[str, str], bytes]] = {}
        self._cached_bytes = 0

    def take(self, request: Paused) -> None:
        """Returns at once."""
        is_wanted = request.kind in _LOADED and not request.url.endswith("/favicon.ico")
        if is_wanted and self._room.acquire(blocking=False):
            self._threads.submit(self._pass, request)
        else:
            request.drop()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _pass(self, request: Paused) -> None:
        try:
            if request.kind in _CACHED and (cached := self._cache.get(request.url)):
                request.answer(200, *cached)
            else:
                self._fetch(request)
        except FetchError:
            request.drop()
        finally:
            self._room.release()

    def _fetch(self, request: Paused) -> None:
        with self._manners.admit(request.url) as slot:
            response = request.send(self._credentials)
            slot.note(response)
            body = b"".join(capped(response.chunks, self._limits.resource_bytes))
        if response.location is not None:
            request.follow_redirect()
            return
        request.answer(response.status, response.headers, body)
        may_keep = response.status == 200 and "no-" not in response.headers.get("cache-control", "")
        if may_keep and request.kind in _CACHED and self._cached_bytes + len(body) <= CACHE_BYTES:
            response.headers.pop("set-cookie", None)
            self._cache[request.url] = response.headers, body
            self._cached_bytes += len(body)
