"""A `map` for work that mostly waits, such as fetching pages or reading from S3."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def read_ahead(read: Callable[[T], R], items: Iterable[T], at_once: int = 8) -> Generator[R, None, None]:
    """In order. Unlike `Executor.map`, it has only so many results in hand that memory stays flat."""
    pool = ThreadPoolExecutor(at_once)
    window: deque[Future[R]] = deque()
    try:
        for item in items:
            window.append(pool.submit(read, item))
            if len(window) > at_once:
                yield window.popleft().result()
        while window:
            yield window.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
