"""One tab of the browser, whose own navigations come to whoever is using it."""

import time
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from playwright.async_api import Page, Request

from crawler_factory.fetching.browser.chromium import CALL_SECONDS, Chromium
from crawler_factory.fetching.browser.paused import Paused
from crawler_factory.fetching.errors import FetchError

ENDING_SECONDS = 3.0
"""The longest wait for a dropped navigation to end. One to a silent server may go on far longer."""
_HTML = "most => '<!doctype html>' + document.documentElement.outerHTML.slice(0, most)"


class Tab:
    def __init__(self, chromium: Chromium) -> None:
        self._chromium = chromium
        self._navigations: SimpleQueue[Paused] = SimpleQueue()
        self._latest: dict[str, Future[Any]] = {}
        """The last navigation, by its URL."""
        self._loading: set[Request] = set()
        self._last_load = time.monotonic()
        self.frame = chromium.run(self._open())

    @property
    def quiet_seconds(self) -> float:
        return 0 if self._loading else time.monotonic() - self._last_load

    def go(self, url: str) -> Paused:
        if earlier := self._latest.get(url):  # Chromium ignores a navigation that repeats one under way.
            wait([earlier], ENDING_SECONDS)
        self._latest = {url: self._chromium.begin(self._devtools.send("Page.navigate", {"url": url}))}
        if not (request := self.next_navigation(CALL_SECONDS)):
            raise FetchError("broken", "the browser would not ask for it")
        return request

    def navigated(self, request: Paused) -> None:
        self._navigations.put(request)

    def next_navigation(self, seconds: float) -> Paused | None:
        with suppress(Empty):
            return self._navigations.get(timeout=seconds)
        return None

    def html(self, most_characters: int, seconds: float) -> str:
        try:
            return str(self._chromium.run(self._page.evaluate(_HTML, most_characters), seconds))
        except FetchError as error:
            if error.cause == "too_slow":
                self._chromium.note_stuck_tab()
            raise

    def close(self) -> None:
        with suppress(FetchError):
            self._chromium.run(self._page.close())

    async def _open(self) -> str:
        self._page = page = await self._chromium.context.new_page()
        page.on("request", self._began)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        page.on("popup", _close)
        self._devtools = await self._chromium.context.new_cdp_session(page)
        return str((await self._devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"])

    def _began(self, request: Request) -> None:
        self._loading.add(request)

    def _ended(self, request: Request) -> None:
        self._loading.discard(request)
        self._last_load = time.monotonic()


async def _close(popup: Page) -> None:
    await popup.close()
