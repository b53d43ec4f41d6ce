"""A real Chromium as a transport, and as the place where a page's scripts run."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from weakref import WeakValueDictionary

from crawler_factory.content import Page, is_client_rendered
from crawler_factory.fetching.browser.chromium import Chromium, Event
from crawler_factory.fetching.browser.gate import Gate, Manners
from crawler_factory.fetching.browser.paused import Paused
from crawler_factory.fetching.browser.tab import Tab
from crawler_factory.fetching.browser.tunnel import Tunnel
from crawler_factory.fetching.credentials import Credentials
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response
from crawler_factory.urls import normalise

RUNNING_AT_ONCE = 4
LOOK_SECONDS = 0.1
SETTLED_SECONDS = 0.3
EMPTY_SECONDS = 3
"""How long a page that is still a shell may be idle: it may be waiting on a timer."""


class Browser:
    def __init__(
        self, path: str, guard: Guard, limits: Limits, credentials: Credentials, manners: Manners
    ) -> None:
        self._limits = limits
        self._credentials = credentials
        self._tunnel = Tunnel(guard, limits)
        self._gate = Gate(manners, credentials, limits)
        self._running = threading.Semaphore(RUNNING_AT_ONCE)
        self._tabs: WeakValueDictionary[str, Tab] = WeakValueDictionary()
        self._requests: WeakValueDictionary[str, Paused] = WeakValueDictionary()
        self._chromium = Chromium(path, self._tunnel, self._on_paused)
        self._blank = [self._new_tab()]

    @property
    def is_alive(self) -> bool:
        return self._chromium.is_alive

    @contextmanager
    def open(self, url: str, headers: Mapping[str, str]) -> Iterator[Response]:
        """One exchange, as raw bytes. A browser sends its own headers and cookies, and not `headers`."""
        try:
            tab = self._blank.pop()
        except IndexError:
            tab = self._new_tab()
        request = tab.go(url)
        try:
            response = request.send(self._credentials)
            response.url = url
            yield response
        finally:
            request.drop()  # So nothing is shown or downloaded, and the tab stays blank.
            self._blank.append(tab)

    def sit_out(self, response: Response, body: bytes) -> None:
        """Let an interstitial's scripts run, until they go back to the page that was asked for."""
        with self._showing(response, body) as tab:
            end = time.monotonic() + self._limits.interstitial_seconds
            while (left := end - time.monotonic()) > 0 and (request := tab.next_navigation(left)):
                if request.method == "GET" and normalise(request.url) == response.url:
                    request.drop()
                    return
                self._gate.take(request)

    def render(self, response: Response, body: bytes, seconds: float) -> str:
        """The page once its requests have ended and it has stopped changing, or as it is after `seconds`."""
        with self._showing(response, body) as tab:
            end, html = time.monotonic() + seconds, ""
            while True:
                if request := tab.next_navigation(LOOK_SECONDS):
                    request.drop()  # What it leads to is another URL's content.
                is_late = time.monotonic() > end
                if tab.quiet_seconds < SETTLED_SECONDS and not is_late:
                    continue
                before, html = html, tab.html(self._limits.page_bytes, self._limits.silence_seconds)
                is_settled = html == before and not is_client_rendered(Page(response.url, html))
                if is_settled or is_late or tab.quiet_seconds > EMPTY_SECONDS:
                    return html

    def close(self) -> None:
        self._chromium.close()
        self._gate.close()

    @contextmanager
    def _showing(self, response: Response, body: bytes) -> Iterator[Tab]:
        """A tab with an answer that we already have, so that the site is not asked twice."""
        with self._running:
            tab = self._new_tab()
            try:
                headers = {name: value for name, value in response.headers.items() if name != "set-cookie"}
                tab.go(response.url).answer(200, {"content-type": "text/html"} | headers, body)
                yield tab
            finally:
                tab.close()

    def _new_tab(self) -> Tab:
        tab = Tab(self._chromium)
        self._tabs[tab.frame] = tab
        return tab

    def _on_paused(self, event: Event) -> None:
        request = Paused(self._chromium, self._tunnel, self._limits, event)
        if "responseStatusCode" in event or "responseErrorReason" in event:
            if asker := self._requests.get(request.id):
                asker.answers.put(event)
            else:
                request.drop()
            return
        self._requests[request.id] = request
        if request.kind == "Document" and (tab := self._tabs.get(request.frame)):
            tab.navigated(request)
        else:
            self._gate.take(request)
