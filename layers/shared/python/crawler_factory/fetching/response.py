"""An answer whose body is still to be read."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from crawler_factory.fetching.errors import FetchError

_COOKIE = re.compile(r"^ *([!#-:<>-~]{1,256}) *= *([ -:<-~]{0,4096}?) *(?:;|$)", re.MULTILINE)
MOST_COOKIES = 50


@dataclass
class Response:
    url: str
    status: int
    headers: dict[str, str]
    """Names in lower case. A repeated header has a line for each value."""
    chunks: Iterator[bytes]
    redirected_from: list[str] = field(default_factory=list)
    head: bytes = b""
    """The start of the body, which `chunks` still has."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def location(self) -> str | None:
        is_redirect = self.status in (301, 302, 303, 307, 308) and "location" in self.headers
        return self._first("location") if is_redirect else None

    @property
    def cookies(self) -> dict[str, str]:
        """Those that are fit to be sent back."""
        return dict(_COOKIE.findall(self.headers.get("set-cookie", ""))[:MOST_COOKIES])

    @property
    def retry_after(self) -> float | None:
        """In seconds, whichever of its two forms the header has."""
        value = self._first("retry-after")
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
            return float(value)
        until = _moment(value)
        # By the server's own clock, which may not agree with ours.
        return until and max(0.0, until - (_moment(self._first("date")) or time.time()))

    def as_error(self) -> FetchError:
        return FetchError("status", f"the server answered {self.status}", self.status)

    def _first(self, name: str) -> str:
        return self.headers.get(name, "").partition("\n")[0].strip()


def joined_headers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for spelt, value in pairs:
        name = spelt.lower()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def _moment(date: str) -> float | None:
    try:
        parts = parsedate_tz(date)
        return float(mktime_tz(parts)) if parts else None
    except ValueError, OverflowError:
        return None
