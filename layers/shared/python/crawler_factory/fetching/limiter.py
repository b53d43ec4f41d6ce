"""The per-host limiter. Its state is one row a host, so it holds over all workers and all sessions."""

import random
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.limits import Limits
from crawler_factory.models.base import Model
from crawler_factory.models.shard import Lease
from crawler_factory.state.documents import Documents
from crawler_factory.state.ports import Presence, Table

AT_ONCE = 10
MAX_SLOWDOWN = 8.0
RECOVERY = 0.9
POLL_SECONDS = 0.004
# Hosts belong to no tenant. No tenant's name starts with an underscore.
PARTITION = "_shared/hosts"


class HostState(Model):
    last_start: float = 0
    paused_until: float = 0
    slowdown: float = 1
    """Stretches the interval and divides the number at once. Doubles on trouble, and wears off."""
    slots: dict[str, Lease] = {}


@dataclass
class Slot:
    """Leave to make one request. Whoever made it says here how the host took it."""

    status: int = 0
    retry_after: float | None = None

    @property
    def troubled(self) -> bool:
        return self.status == 429 or self.status >= 500


class Limiter:
    def __init__(self, table: Table, presence: Presence, limits: Limits) -> None:
        self._hosts = Documents(table, PARTITION, HostState)
        self._presence = presence
        self._limits = limits
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def slot(self, host: str, interval: float) -> Iterator[Slot]:
        name, slot = secrets.token_hex(4), Slot()
        # One thread of a process watches the row; the others queue behind it.
        with self._queues[host]:
            while wait := self._take(host, name, interval):
                time.sleep(wait)
        try:
            yield slot
        finally:
            self._hosts.change(host, lambda state: self._given_back(state, name, slot))

    def _take(self, host: str, name: str, interval: float) -> float:
        """Take a slot and return 0, or return how long to wait before asking again."""
        wait = 0.0

        def take(state: HostState) -> HostState | None:
            nonlocal wait
            now = time.time()
            if state.paused_until - now > self._limits.longest_wait_seconds:
                until = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(state.paused_until))
                raise FetchError("busy", f"the server asked us to stay away until {until}")
            wait = max(0, state.paused_until - now, state.last_start + interval * state.slowdown - now)
            if wait:
                return None
            gone = {
                holder
                for holder in {s.holder for s in state.slots.values()}
                if self._presence.is_gone(holder)
            }
            state.slots = {key: s for key, s in state.slots.items() if s.until > now and s.holder not in gone}
            if len(state.slots) >= max(1, round(AT_ONCE / state.slowdown)):
                wait = POLL_SECONDS
                return None
            state.slots[name] = Lease(holder=self._presence.me(), until=now + self._limits.response_seconds)
            state.last_start = now
            return state

        self._hosts.change(host, take, HostState())
        return wait

    def _given_back(self, state: HostState, name: str, slot: Slot) -> HostState:
        state.slots.pop(name, None)
        if not slot.troubled:
            state.slowdown = max(1, state.slowdown * RECOVERY)
            return state
        now = time.time()
        # A 500 is more often one broken page than a host in trouble.
        jitter = self._limits.pause_seconds * random.uniform(0.5, 2) / (1 if slot.status in (429, 503) else 4)
        pause = min(slot.retry_after or 0, 86_400) or jitter * state.slowdown
        if state.paused_until < now:  # Requests that failed together count once.
            state.slowdown = min(MAX_SLOWDOWN, state.slowdown * 2)
        state.paused_until = max(state.paused_until, now + pause)
        return state
