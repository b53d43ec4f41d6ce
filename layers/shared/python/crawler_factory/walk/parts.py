"""How a shard's URLs are stored: in hash buckets, so that each merge task reads only its own range.

A part is BUCKETS + 1 offsets of four bytes each, then the buckets, with a line for each URL.
"""

import struct
from collections.abc import Iterable
from itertools import accumulate
from zlib import crc32

from crawler_factory.models.shard import Shard
from crawler_factory.state.store import SessionStore

BUCKETS = 256
_OFFSETS = struct.Struct(f"<{BUCKETS + 1}I")


def bucket_of(url: str) -> int:
    """The same with a trailing slash or without, so that such twins meet in one partition."""
    return crc32(url.encode().removesuffix(b"/")) % BUCKETS


def buckets_of(partition: int, partitions: int) -> range:
    return range(BUCKETS * partition // partitions, BUCKETS * (partition + 1) // partitions)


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


def listed_among(store: SessionStore, sitemaps: Iterable[Shard], urls: set[str]) -> set[str]:
    """Those of `urls` that a sitemap lists."""
    listed: set[str] = set()
    for shard in sitemaps if urls else ():
        for part in shard.parts:
            listed |= urls.intersection(read_part(store, part.name))
    return listed
