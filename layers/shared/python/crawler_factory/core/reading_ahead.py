"""A `map` for work that mostly waits, such as fetching pages or reading from S3."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor


def read_ahead[T, R](read: Callable[[T], R], items: Iterable[T], at_once: int = 8) -> Generator[R]:
    """In order, with only so many results in hand that memory stays flat. Closing it waits for nothing."""
    pool = ThreadPoolExecutor(at_once)
    try:
        yield from pool.map(read, items, buffersize=at_once)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
