"""The per-host limiter. Its state is one row a host, so it holds over all workers and all sessions."""

import random
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.core.shard import Lease
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.stops import is_stopped
from crawler_factory.storage import Documents, Presence, Table

AT_ONCE = 10
MAX_SLOWDOWN = 8.0
RECOVERY = 0.9
FAILURES_OF_A_SICK_HOST = 3
POLL_SECONDS, LONGEST_POLL_SECONDS = 0.004, 0.25
# Hosts belong to no tenant. No tenant's name starts with an underscore.
PARTITION = "_shared/hosts"


class HostState(Model):
    format: Literal[1] = 1
    last_start: float = 0
    paused_until: float = 0
    slowdown: float = 1
    """Stretches the interval and divides the number at once. Doubles on trouble, and wears off."""
    failures: int = 0
    """Different URLs in a row that answered 5xx."""
    slots: dict[str, Lease] = {}


@dataclass
class Slot:
    """Leave to make one request. Whoever made it says here how the host took it."""

    renew: Callable[[], None]
    renew_seconds: float
    attempt: int = 1
    status: int = 0
    retry_after: float | None = None
    answered_at: float = 0

    def note(self, response: Response) -> None:
        self.status, self.retry_after, self.answered_at = response.status, response.retry_after, time.time()

    def kept_during(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """A slot expires in case its holder dies, but must not while a body is still being read."""
        renewed = time.monotonic()
        for chunk in chunks:
            if time.monotonic() - renewed > self.renew_seconds:
                self.renew()
                renewed = time.monotonic()
            yield chunk

    @property
    def troubled(self) -> bool:
        return self.status == 429 or self.status >= 500


class Limiter:
    def __init__(self, table: Table, presence: Presence, limits: Limits) -> None:
        self._hosts = Documents(table, PARTITION, HostState)
        self._table = table
        self._presence = presence
        self._limits = limits
        # Longer than any wait for the next piece of an answer.
        self._lease_seconds = limits.response_seconds + limits.silence_seconds + 2 * limits.connect_seconds
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def slot(self, host: str, interval: float, crawl_delay: float = 0) -> Iterator[Slot]:
        if crawl_delay > self._limits.longest_wait_seconds:
            asked = f"its robots.txt asks for {crawl_delay:g} seconds between requests"
            raise FetchError(
                "crawl_delay", f"{asked}, and we wait {self._limits.longest_wait_seconds:g} at most"
            )
        if is_stopped(self._table, host):
            raise FetchError("busy", "the operator has stopped all traffic to its host")
        name = secrets.token_hex(4)
        slot = Slot(lambda: self._renew(host, name), self._limits.connect_seconds)
        # One thread of a process watches the row; the others queue behind it.
        with self._queues[host]:
            poll = POLL_SECONDS
            while wait := self._take(host, name, interval, crawl_delay, poll):
                time.sleep(wait)
                # Many workers waiting on a slow host must not use up the reads that one row allows.
                poll = min(poll * 1.1, LONGEST_POLL_SECONDS)
        try:
            yield slot
        finally:
            self._hosts.change(host, lambda state: self._given_back(state, name, slot, crawl_delay))

    def _lease(self) -> Lease:
        return Lease(holder=self._presence.me(), until=time.time() + self._lease_seconds)

    def _renew(self, host: str, name: str) -> None:
        self._hosts.change(
            host, lambda old: old.model_copy(update={"slots": old.slots | {name: self._lease()}})
        )

    def _take(self, host: str, name: str, interval: float, crawl_delay: float, poll: float) -> float:
        """Take a slot and return 0, or return how long to wait before asking again."""
        wait = 0.0

        def take(state: HostState) -> HostState | None:
            nonlocal wait
            now = time.time()
            if state.paused_until - now > self._limits.longest_wait_seconds:
                until = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(state.paused_until))
                raise FetchError("busy", f"the server asked us to stay away until {until}")
            gap = max(interval * state.slowdown, crawl_delay)
            wait = max(0, state.paused_until - now, state.last_start + gap - now)
            if wait:
                return None
            gone = {
                holder
                for holder in {s.holder for s in state.slots.values()}
                if self._presence.is_gone(holder)
            }
            state.slots = {key: s for key, s in state.slots.items() if s.until > now and s.holder not in gone}
            if len(state.slots) >= max(1, round(AT_ONCE / state.slowdown)):
                wait = poll
                return None
            state.slots[name] = self._lease()
            state.last_start = now
            return state

        self._hosts.change(host, take, HostState())
        return wait

    def _given_back(self, state: HostState, name: str, slot: Slot, crawl_delay: float) -> HostState:
        state.slots.pop(name, None)
        if crawl_delay:  # The request may have reached the server at any time up to its answer.
            state.last_start = max(state.last_start, slot.answered_at)
        if slot.troubled:
            self._back_off(state, slot)
        elif slot.status:
            state.slowdown, state.failures = max(1, state.slowdown * RECOVERY), 0
        return state

    def _back_off(self, state: HostState, slot: Slot) -> None:
        now = time.time()
        # A 5xx is more often one broken page than a host in trouble, until other pages fail too.
        if slot.attempt == 1:
            state.failures += 1
        is_overloaded = slot.status == 429 or slot.retry_after or state.failures >= FAILURES_OF_A_SICK_HOST
        jitter = self._limits.pause_seconds * random.uniform(0.5, 2) / (1 if slot.status in (429, 503) else 4)
        backoff = jitter * min(MAX_SLOWDOWN, max(state.slowdown, 2 ** (slot.attempt - 1)))
        if is_overloaded and state.paused_until < now:  # Requests that failed together count once.
            state.slowdown = min(MAX_SLOWDOWN, state.slowdown * 2)
        state.paused_until = max(state.paused_until, now + (min(slot.retry_after or 0, 86_400) or backoff))
