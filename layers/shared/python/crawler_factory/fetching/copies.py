"""Keeps the answers that have an ETag or Last-Modified, so that a later session need not fetch them again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from isal import isal_zlib

from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.fetching.response import Response
from crawler_factory.storage import SessionStore

CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
CHUNK_BYTES = 256 * 1024


def conditions_for(headers: dict[str, str]) -> dict[str, str]:
    """The headers that ask whether the answer that had these has changed."""
    values = {asks: headers.get(name, "") for name, asks in CONDITIONS.items()}
    return {
        asks: value for asks, value in values.items() if value and value.isascii() and value.isprintable()
    }


class _Head(Model):
    format: Literal[1] = 1
    headers: dict[str, str]


@dataclass
class Copy:
    headers: dict[str, str]
    packed: bytes

    @property
    def conditions(self) -> dict[str, str]:
        return conditions_for(self.headers)

    def chunks(self) -> Iterator[bytes]:
        body = isal_zlib.decompress(self.packed)
        return (body[at : at + CHUNK_BYTES] for at in range(0, len(body), CHUNK_BYTES))


class Copies:
    """Whole bodies are kept, and not a sitemap's parts, as those depend on that day's robots.txt."""

    def __init__(self, store: SessionStore, earlier: Sequence[SessionStore]) -> None:
        self._store, self._earlier = store, earlier

    def earlier(self, url: str) -> Copy | None:
        for store in self._earlier:
            if data := store.read(_name(url)):
                head, _, packed = data.partition(b"\n")
                return Copy(_Head.model_validate_json(head).headers, packed)
        return None

    def settle(self, response: Response, copy: Copy | None) -> Response:
        """Turns a 304 into the answer that it stands for. A body is kept once it has been read to its end."""
        if copy and response.status == 304:
            for _ in response.chunks:  # Frees the connection for the next request.
                pass
            self._write(response.url, copy)
            return replace(response, status=200, headers=copy.headers, chunks=copy.chunks())
        if response.status == 200 and CONDITIONS.keys() & response.headers.keys():
            return replace(response, chunks=self._kept(response))
        return response

    def _kept(self, response: Response) -> Iterator[bytes]:
        packer, packed = isal_zlib.compressobj(1), []
        for chunk in response.chunks:
            packed.append(packer.compress(chunk))
            yield chunk
        headers = {name: value for name, value in response.headers.items() if name != "set-cookie"}
        self._write(response.url, Copy(headers, b"".join([*packed, packer.flush()])))

    def _write(self, url: str, copy: Copy) -> None:
        self._store.write(
            _name(url), _Head(headers=copy.headers).model_dump_json().encode() + b"\n" + copy.packed
        )


def _name(url: str) -> str:
    return f"copies/{digest(url)}"
