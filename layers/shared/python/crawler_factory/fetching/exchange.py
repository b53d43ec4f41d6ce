"""One URL over one transport: its slot at the limiter, its retries, and the check for a wall."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from crawler_factory.fetching.blocks import HEAD_BYTES, wall_in
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.inflate import capped, inflated, peek
from crawler_factory.fetching.ladder import Ladder, Level, Wanted
from crawler_factory.fetching.limiter import Slot
from crawler_factory.fetching.limits import MB
from crawler_factory.fetching.response import Response
from crawler_factory.urls import origin_of
lazy from crawler_factory.fetching.browser.browser import Browser

# A server that asks us to slow down will answer in the end; one that fails may not.
ATTEMPTS_WHEN_THROTTLED = 5
INTERSTITIAL_BYTES = 2 * MB
FAILED_INTERSTITIALS = 3
"""In a row. Then an origin's refusals are no longer waited on."""
_MAY_MOVE_ON = re.compile(rb"<script|http-equiv=.?refresh", re.IGNORECASE)


class Transport(Protocol):
    def open(self, url: str, headers: Mapping[str, str]) -> AbstractContextManager[Response]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Ask:
    wanted: Wanted
    limit: int
    attempts: int
    in_browser: bool = False
    conditions: Mapping[str, Mapping[str, str]] | None = None
    """By URL, the headers that ask for it only if it has changed. The caller then keeps its own copies."""

    @property
    def obeys(self) -> bool:
        return self.wanted not in ("robots", "sitemap")


class WallError(FetchError):
    response: Response


class Exchanges:
    def __init__(self, slot: Callable[[str], AbstractContextManager[Slot]], ladder: Ladder) -> None:
        self._slot = slot
        self._ladder = ladder
        self._failed_interstitials: Counter[str] = Counter()

    @contextmanager
    def over(
        self, transport: Transport, url: str, headers: Mapping[str, str], ask: Ask
    ) -> Iterator[Response]:
        for attempt in range(1, ATTEMPTS_WHEN_THROTTLED + 1):
            with ExitStack() as held:
                slot = held.enter_context(self._slot(url))
                slot.attempt = attempt
                try:
                    response = held.enter_context(transport.open(url, headers))
                    slot.note(response)
                    body = inflated(slot.kept_during(response.chunks), ask.limit)
                    response.head, response.chunks = peek(body, HEAD_BYTES)
                except FetchError as error:
                    # Each time-out has already cost a long wait.
                    most = min(ask.attempts, 2) if error.cause == "timeout" else ask.attempts
                    if error.may_pass and attempt < most:
                        continue
                    raise
                if response.status == 429:
                    self._ladder.reach(Level.THROTTLED)
                if wall := wall_in(response.status, response.headers, response.head):
                    if response.status == 503 and not response.retry_after:
                        slot.status = 0  # A challenge's status says nothing about the host's health.
                    _read_whole(response)
                    refusal = WallError("blocked", f"{wall} answered in the site's place")
                    refusal.response = response
                    raise refusal
                most = ATTEMPTS_WHEN_THROTTLED if slot.status == 429 else ask.attempts
                if not slot.troubled or attempt >= most:
                    yield response
                    return

    @contextmanager
    def in_browser(self, browser: Browser, url: str, ask: Ask) -> Iterator[Response]:
        """If an interstitial answers, it is given its time and the URL is asked for again."""
        origin = origin_of(url)
        with ExitStack() as held:
            try:
                response = held.enter_context(self.over(browser, url, {}, ask))
            except WallError as error:
                if not self._may_move_on(error.response):
                    raise
                response = error.response
            else:
                if response.status not in (403, 503) or not self._may_move_on(response):
                    yield response
                    return
                _read_whole(response)
        browser.sit_out(response, response.head)
        self._failed_interstitials[origin] += 1
        with self.over(browser, url, {}, ask) as response:
            if response.status not in (403, 503):
                self._failed_interstitials[origin] = 0
            yield response

    def _may_move_on(self, response: Response) -> bool:
        has_hope = self._failed_interstitials[origin_of(response.url)] < FAILED_INTERSTITIALS
        return has_hope and bool(_MAY_MOVE_ON.search(response.head))


def _read_whole(response: Response) -> None:
    """An interstitial is run after its connection and its slot have been given back."""
    with suppress(FetchError):
        response.head = b"".join(capped(response.chunks, INTERSTITIAL_BYTES))
