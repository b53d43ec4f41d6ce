"""Streaming gzip, known by its first bytes, since names and headers lie about it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from isal import isal_zlib

from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.limits import MB

GZIP_MAGIC = b"\x1f\x8b"
# Three in the file, and one that the server put on top.
MAX_LAYERS = 4
STEP_BYTES = 256 * 1024


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `size` bytes, if there are as many, and the whole stream again."""
    head = bytearray()
    try:
        while len(head) < size and (chunk := next(chunks, None)) is not None:
            head += chunk
    except FetchError as error:
        if not head:
            raise
        return bytes(head), _then_fail(bytes(head), error)
    return bytes(head), chain([bytes(head)], chunks)


def _then_fail(head: bytes, error: FetchError) -> Iterator[bytes]:
    yield head
    raise error


def inflated(chunks: Iterable[bytes], limit: int) -> Iterator[bytes]:
    stream = capped(chunks, limit)
    for _ in range(MAX_LAYERS):
        head, stream = peek(stream, len(GZIP_MAGIC))
        if not head.startswith(GZIP_MAGIC):
            break
        stream = capped(_gunzip(stream), limit)
    yield from stream


def capped(chunks: Iterable[bytes], limit: int) -> Iterator[bytes]:
    room = limit
    for chunk in chunks:
        yield chunk[:room]
        room -= len(chunk)
        if room < 0:
            raise FetchError("too_large", f"it is larger than the limit of {limit / MB:g} MB")


def _gunzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Every member in turn. Whatever else follows one, such as a cache's comment, is ignored."""
    data = b""
    while True:
        member = isal_zlib.decompressobj(wbits=31)
        while not member.eof:
            try:
                out = member.decompress(data, STEP_BYTES)
            except isal_zlib.error:  # type: ignore[misc]
                raise FetchError("broken", "its gzip data is corrupt") from None
            yield out
            data = member.unconsumed_tail
            if not (out or data or member.eof):
                data = _more(chunks)
        data = member.unused_data
        while len(data) < len(GZIP_MAGIC) and (chunk := next(chunks, None)) is not None:
            data += chunk
        if not data.startswith(GZIP_MAGIC):
            return


def _more(chunks: Iterator[bytes]) -> bytes:
    if (chunk := next(chunks, None)) is None:
        raise FetchError("broken", "its gzip data is cut short")
    return chunk
