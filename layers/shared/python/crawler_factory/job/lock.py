"""The one lock: a row of the table, which expires, and which a dead holder loses at once."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Literal

from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.core.model import Model
from crawler_factory.job.job import Job, Ports
from crawler_factory.storage import Documents

POLL_SECONDS = 0.2
FOR_EVER = 2**40
"""Seconds. On one machine a holder's death is seen at once, so a lock need not expire."""


class _Holder(Model):
    format: Literal[1] = 1
    holder: str = ""
    """The process."""
    token: str = ""
    """Tells two takers in one process apart."""
    until: float = 0


class LockTimeoutError(Exception):
    pass


class Lock:
    def __init__(self, ports: Ports, partition: str, name: str, seconds: float = FOR_EVER) -> None:
        self._rows = Documents(ports.table, partition, _Holder)
        self._presence = ports.presence
        self._name = name
        self._seconds = seconds
        self._token = secrets.token_hex(8)

    @property
    def is_taken(self) -> bool:
        return self._is_live(self._rows.get(self._name) or _Holder())

    def take(self) -> bool:
        def take(present: _Holder) -> _Holder | None:
            return None if self._is_live(present) else self._ours()

        return bool(self._rows.change(self._name, take, _Holder()))

    def renew(self) -> bool:
        """False if it had expired and somebody else has taken it."""
        return self._replace_ours(self._ours())

    def release(self) -> None:
        self._replace_ours(_Holder())

    @contextmanager
    def held(
        self,
        patience: Deadline = NEVER,
        while_waiting: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> Iterator[None]:
        """Waits for it. Raises LockTimeoutError when `patience` runs out."""
        if not self.take():
            with while_waiting():
                while not self.take():
                    if patience.passed:
                        raise LockTimeoutError
                    time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            self.release()

    def _ours(self) -> _Holder:
        return _Holder(holder=self._presence.me(), token=self._token, until=time.time() + self._seconds)

    def _is_live(self, row: _Holder) -> bool:
        return row.until > time.time() and not self._presence.is_gone(row.holder)

    def _replace_ours(self, new: _Holder) -> bool:
        return bool(self._rows.change(self._name, lambda row: new if row.token == self._token else None))


def session_lock(job: Job, seconds: float = FOR_EVER) -> Lock:
    """One runner to a session, so that no two make its first touch or its blueprint."""
    return Lock(job.ports, job.store.partition("runner"), "lease", seconds)
