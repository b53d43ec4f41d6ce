"""How a shard's URLs are stored: in hash buckets, so that each merge task reads only its own range.

A part is BUCKETS + 1 offsets of four bytes each, then the buckets, with a line for each URL.
"""

import struct
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, chain, islice
from zlib import crc32

from crawler_factory.core.digest import digest
from crawler_factory.core.shard import Part
from crawler_factory.storage import SessionStore

BUCKETS = 256
URLS_A_PACK = 100_000
LEAST_PACKED = 20
READS_AT_ONCE = 10
REMOTE_WAIT_SECONDS = 0.005
"""A disk keeps a reader waiting for less than this, and S3 for more."""
_OFFSETS = struct.Struct(f"<{BUCKETS + 1}I")


def bucket_of(url: str) -> int:
    """The same with a trailing slash or without, so that such twins meet in one partition."""
    return crc32(url.encode().removesuffix(b"/")) % BUCKETS


def buckets_of(partition: int, partitions: int) -> range:
    return range(BUCKETS * partition // partitions, BUCKETS * (partition + 1) // partitions)


def partition_of(bucket: int, partitions: int) -> int:
    return ((bucket + 1) * partitions - 1) // BUCKETS


def write_part(store: SessionStore, name: str, urls: list[str]) -> None:
    buckets: list[list[bytes]] = [[] for _ in range(BUCKETS)]
    for url in "\n".join(urls).encode().split(b"\n") if urls else ():
        buckets[crc32(url.removesuffix(b"/")) % BUCKETS].append(url)  # `bucket_of`, without the call.
    bodies = [b"\n".join(bucket) + b"\n" if bucket else b"" for bucket in buckets]
    offsets = _OFFSETS.pack(*accumulate(map(len, bodies), initial=_OFFSETS.size))
    store.write(f"parts/{name}", b"".join([offsets, *bodies]))


def read_part(store: SessionStore, name: str, buckets: range = range(BUCKETS)) -> list[str]:
    if len(buckets) == BUCKETS:
        return store.must_read(f"parts/{name}", _OFFSETS.size).decode().split()
    offsets = _OFFSETS.unpack(store.must_read(f"parts/{name}", 0, _OFFSETS.size))
    return store.must_read(f"parts/{name}", offsets[buckets.start], offsets[buckets.stop]).decode().split()


def read_parts(
    store: SessionStore, names: Iterable[str], buckets: range = range(BUCKETS)
) -> Iterator[list[str]]:
    """In order. Several are read at once, but only if reading is mostly waiting: threads slow a disk down."""
    read, unread, waited = partial(read_part, store, buckets=buckets), iter(names), 0.0
    for count, name in enumerate(unread, 1):
        idle_before = time.monotonic() - time.thread_time()
        urls = read(name)
        waited += time.monotonic() - time.thread_time() - idle_before
        yield urls
        if count >= READS_AT_ONCE and waited / count > REMOTE_WAIT_SECONDS:
            break
    with ThreadPoolExecutor(READS_AT_ONCE) as pool:
        while batch := list(islice(unread, 4 * READS_AT_ONCE)):  # Not all at once, to bound the memory.
            yield from pool.map(read, batch)


def packed(store: SessionStore, parts: Iterable[Part]) -> list[Part]:
    """The same URLs in fewer parts, since every merge task reads each. A pack is made only once."""
    runs, size = [list[Part]()], 0
    for part in parts:
        if size + part.urls > URLS_A_PACK:
            runs.append([])
            size = 0
        if part.urls:
            runs[-1].append(part)
        size += part.urls
    return [each for run in runs for each in ([_pack(store, run)] if len(run) >= LEAST_PACKED else run)]


def _pack(store: SessionStore, run: list[Part]) -> Part:
    names = [part.name for part in run]
    name = f"pack-{digest(' '.join(names))}"
    if not store.read(f"parts/{name}", 0, 1):
        write_part(store, name, list(chain.from_iterable(read_parts(store, names))))
    return Part(name=name, urls=sum(part.urls for part in run))
