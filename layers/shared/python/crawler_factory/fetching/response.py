"""An answer whose body is still to be read."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from crawler_factory.fetching.errors import FetchError


@dataclass
class Response:
    url: str
    status: int
    headers: dict[str, str]
    """Names in lower case. A repeated header has a line for each value."""
    chunks: Iterator[bytes]
    redirected_from: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None

    @property
    def cookies(self) -> dict[str, str]:
        pairs = (
            line.partition(";")[0].partition("=") for line in self.headers.get("set-cookie", "").splitlines()
        )
        return {name.strip(): value.strip() for name, _, value in pairs}

    @property
    def retry_after(self) -> float | None:
        """In seconds, whichever of its two forms the header has."""
        value = self.headers.get("retry-after", "").strip()
        if value.isascii() and value.isdigit():
            return float(value)
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None

    def as_error(self) -> FetchError:
        return FetchError("status", f"the server answered {self.status}", self.status)
