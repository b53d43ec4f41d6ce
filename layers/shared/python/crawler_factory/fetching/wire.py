"""One HTTP exchange over a guarded connection, with a limit on how long the server may take."""

import ssl
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import httpcore
lazy import truststore

from crawler_factory.fetching.connections import Connections
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response, joined_headers


@dataclass
class _Patience:
    """Seconds that we will still wait. Bytes earn more, so a big file may take long but a drip may not."""

    limits: Limits
    left: float
    waited: float = 0.0

    def spend(self, seconds: float, received: int) -> None:
        self.waited += seconds
        earned = received / self.limits.min_bytes_a_second
        self.left = min(self.left - seconds + earned, self.limits.silence_seconds)
        if self.left <= 0 or self.waited > self.limits.response_seconds:
            raise FetchError("too_slow", "the answer came too slowly")


_patience: ContextVar[_Patience] = ContextVar("patience")


@cache
def _tls_context() -> ssl.SSLContext:

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _TimedStream(httpcore.NetworkStream):
    """A time-out on each read is not enough: a server can send one byte in time for ever."""

    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        patience, start = _patience.get(), time.monotonic()
        data = self._stream.read(max_bytes, patience.limits.silence_seconds)
        patience.spend(time.monotonic() - start, len(data))
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, timeout)

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _TimedStream(self._stream.start_tls(_tls_context(), server_hostname, timeout))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class _GuardedBackend(httpcore.SyncBackend):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        *others, last = self._guard.addresses(host, port)
        for address in others:
            try:
                return _TimedStream(super().connect_tcp(address, port, timeout))
            except httpcore.ConnectError, httpcore.ConnectTimeout:
                continue
        return _TimedStream(super().connect_tcp(last, port, timeout))


class Wire:
    """Uses httpx's engine directly, because that is where a connection's address can be chosen."""

    def __init__(self, guard: Guard, limits: Limits) -> None:
        self._limits = limits
        connect = partial(
            httpcore.HTTPConnection,
            # A placeholder: loading the real certificates is slow, and waits for the first https URL.
            ssl_context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            network_backend=_GuardedBackend(guard),
            keepalive_expiry=4,
        )
        self._connections = Connections(connect)

    @contextmanager
    def open(self, url: str, headers: Mapping[str, str], posted: bytes | None = None) -> Iterator[Response]:
        _patience.set(_Patience(self._limits, self._limits.silence_seconds))
        timeouts = dict.fromkeys(("connect", "write"), self._limits.connect_seconds)
        # Split here, since httpcore's own parser drops what follows a semicolon in the last segment.
        target = url[url.index("/", len("https://")) :].encode()
        request = _request(url, target, headers, timeouts, posted)
        with self._connections.to(request.url.origin) as connection:
            with _translated():
                reply = connection.handle_request(request)
            try:
                yield Response(url, reply.status, _joined(reply.headers), _chunks(reply))
            finally:
                reply.close()

    def close(self) -> None:
        self._connections.close()


def _request(
    url: str, target: bytes, headers: Mapping[str, str], timeouts: dict[str, float], posted: bytes | None
) -> httpcore.Request:
    sent = [
        (b"Host", url.split("/")[2].encode()),
        *((name.encode(), value.encode()) for name, value in headers.items()),
    ]
    if posted is not None:
        sent.append((b"Content-Length", b"%d" % len(posted)))
    method, extensions = "GET" if posted is None else "POST", {"timeout": timeouts, "target": target}
    return httpcore.Request(method, url, headers=sent, content=posted, extensions=extensions)


def _chunks(reply: httpcore.Response) -> Iterator[bytes]:
    with _translated():
        yield from reply.iter_stream()


def _joined(raw: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    return joined_headers((name.decode(), value.decode(errors="replace")) for name, value in raw)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except httpcore.TimeoutException:
        raise FetchError("timeout", "the server did not answer in time") from None
    except httpcore.ConnectError as error:
        cause = error.args[0]
        if isinstance(cause, ssl.SSLError):
            detail = getattr(cause, "verify_message", None) or (cause.reason or "handshake failed").lower()
            raise FetchError("tls", f"TLS failed: {detail.replace('_', ' ').rstrip('.')}") from None
        if isinstance(cause, ConnectionRefusedError):
            raise FetchError("refused", "the connection was refused") from None
        raise FetchError("broken", f"no connection: {getattr(cause, 'strerror', cause)}") from None
    except httpcore.NetworkError, httpcore.ProtocolError:
        raise FetchError("broken", "the connection broke off") from None
