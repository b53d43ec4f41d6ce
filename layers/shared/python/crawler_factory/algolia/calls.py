"""What can go wrong in a call to Algolia, when it is safe to call again, and for how long."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.core.errors import CrawlerFactoryError

ATTEMPTS = 4
CALLS_AT_ONCE = 8
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30.0
TASK_SECONDS = 120.0

_deadline = ContextVar("deadline", default=NEVER)


class AlgoliaError(CrawlerFactoryError):
    """Algolia refused a call or, with no `status`, gave no answer that could be read."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def may_have_acted(self) -> bool:
        return self.status is None or self.status >= 500


@contextmanager
def calls_ending_by(deadline: Deadline) -> Iterator[None]:
    """For a caller that is cut off after a while, and would rather say why."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def is_out_of_time() -> bool:
    return _deadline.get().passed


def seconds_left(most: float) -> float:
    """How long the next call or pause may take."""
    if (left := _deadline.get().at - time.time()) <= 0:
        raise AlgoliaError("Algolia is too slow to answer, and may yet act. Look again later.")
    return min(most, left)


def side_by_side[Item, T](
    call: Callable[[Item], T], items: Iterable[Item], at_once: int = CALLS_AT_ONCE
) -> list[T]:
    """The Crawler API has no bulk calls."""
    with ThreadPoolExecutor(at_once, initializer=_deadline.set, initargs=(_deadline.get(),)) as pool:
        return list(pool.map(call, items))


def retried[T](call: Callable[[], T], took_effect: Callable[[], T | None] | None = None) -> T:
    """A call that must not happen twice gives `took_effect`, which finds the result of a lost reply."""
    attempt = 0
    while True:
        attempt += 1
        try:
            return call()
        except AlgoliaError as error:
            if not (error.may_have_acted or error.status == 429):
                raise
            if attempt < ATTEMPTS:
                pause = max(error.retry_after, FIRST_PAUSE_SECONDS * 2 ** (attempt - 1))
                time.sleep(seconds_left(min(pause, LONGEST_PAUSE_SECONDS)))
            if took_effect and error.may_have_acted and (result := took_effect()):
                return result
            if attempt == ATTEMPTS:
                raise


def wait_until(finished: Callable[[], bool], what: str, seconds: float | None = None) -> None:
    if not becomes_true(finished, seconds := seconds or TASK_SECONDS):
        raise AlgoliaError(f"Algolia has not finished {what} after {seconds:g} s. Try again later.")


def becomes_true(finished: Callable[[], bool], seconds: float) -> bool:
    give_up, pause = time.monotonic() + seconds, FIRST_PAUSE_SECONDS / 25
    while not finished():
        if time.monotonic() > give_up:
            return False
        time.sleep(seconds_left(pause))
        pause = min(pause * 2, 2)
    return True


def reason_in(body: Any) -> str:
    """The words of an error, which may be nested under `error` and may have a list of details."""
    if not isinstance(body, dict):
        return body if isinstance(body, str) else ""
    parts = [reason_in(body.get("error")), body.get("message") or body.get("code")]
    return " ".join(str(part) for part in [*parts, *map(reason_in, body.get("errors") or [])] if part)
