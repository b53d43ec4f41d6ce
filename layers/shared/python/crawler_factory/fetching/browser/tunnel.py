"""A SOCKS5 proxy on loopback. It is the browser's only way out, so the guard sees every connection."""

import asyncio
from contextlib import closing, suppress
from urllib.parse import urlsplit

from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limits import Limits

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chromium sends even an address as a name.
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Tunnel:
    def __init__(self, guard: Guard, limits: Limits) -> None:
        self._guard = guard
        self._limits = limits
        self._expected: dict[tuple[str, int], FetchError | None] = {}

    def expect(self, url: str) -> None:
        """Only hosts that a page has asked for are let through, which stops Chromium's own calls."""
        self._expected.setdefault(_endpoint(url), None)

    def failure(self, url: str) -> FetchError | None:
        """Why the last connection failed. The browser knows only that it did."""
        error = self._expected.get(_endpoint(url))
        return error and FetchError(*error.args)

    async def listen(self) -> asyncio.Server:
        return await asyncio.start_server(self._serve, "127.0.0.1", 0)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, asyncio.CancelledError):
            _, methods = await reader.readexactly(2)
            await reader.readexactly(methods)
            writer.write(_NO_AUTHENTICATION)
            request = await reader.readexactly(5)
            if not request.startswith(_CONNECT_BY_NAME):
                return
            host = (await reader.readexactly(request[-1])).decode("latin-1").strip("[]")
            far = await self._connect(host, int.from_bytes(await reader.readexactly(2)))
            writer.write(_GRANTED if far else _REFUSED)
            if far:
                await asyncio.gather(_copy(reader, far[1]), _copy(far[0], writer))

    async def _connect(self, host: str, port: int) -> Streams | None:
        if (host, port) not in self._expected:
            return None
        try:
            addresses = await asyncio.to_thread(self._guard.addresses, host, port)
        except FetchError as error:
            self._expected[host, port] = error
            return None
        for address in addresses:
            try:
                async with asyncio.timeout(self._limits.connect_seconds):
                    streams = await asyncio.open_connection(address, port)
            except TimeoutError:
                self._expected[host, port] = FetchError("timeout", "the server did not answer in time")
            except OSError:
                self._expected[host, port] = FetchError("refused", "the connection was refused")
            else:
                self._expected[host, port] = None
                return streams
        return None


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with closing(sink), suppress(OSError):
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()


def _endpoint(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
