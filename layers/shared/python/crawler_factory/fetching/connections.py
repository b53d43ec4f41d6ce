"""Keeps connections open between requests.

httpcore's own pool looks at every connection twice for each request, which costs more than the request.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from httpcore import HTTPConnection, Origin


class Connections:
    def __init__(self, connect: Callable[[Origin], HTTPConnection]) -> None:
        self._connect = connect
        self._idle: list[HTTPConnection] = []
        """The longest idle first."""
        self._busy: set[HTTPConnection] = set()
        self._lock = threading.Lock()

    @contextmanager
    def to(self, origin: Origin) -> Iterator[HTTPConnection]:
        """For one request. It is used again only if the answer was read to its end."""
        with self._lock:
            connection = self._take_idle(origin) or self._connect(origin)
            self._busy.add(connection)
        try:
            yield connection
        finally:
            with self._lock:
                self._busy.discard(connection)
                if connection.is_available():
                    self._idle.append(connection)
                else:
                    connection.close()

    def close(self) -> None:
        with self._lock:
            for connection in (*self._idle, *self._busy):
                connection.close()
            self._idle.clear()

    def _take_idle(self, origin: Origin) -> HTTPConnection | None:
        while self._idle and self._idle[0].has_expired():  # Or those to other origins would pile up.
            self._idle.pop(0).close()
        for connection in reversed(self._idle.copy()):
            if connection.can_handle_request(origin):
                self._idle.remove(connection)
                if not connection.has_expired():  # The server may have closed it.
                    return connection
                connection.close()
        return None
