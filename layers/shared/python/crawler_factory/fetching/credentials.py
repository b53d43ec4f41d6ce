"""What a site's owner gives us to get in, and the one origin that may see it."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from crawler_factory.core.errors import UsageError
from crawler_factory.fetching.echoes import Echoes
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.secret_parts import secrets_in
from crawler_factory.urls import origin_of

_HEADER = re.compile(r"([A-Za-z0-9!#$%&'*+.^_`|~-]+): *([!-~][ -~]*)")
# These frame the request, or say who we are.
_OURS = {"host", "connection", "content-length", "transfer-encoding", "te", "upgrade", "expect", "range"}
_OURS |= {"accept-encoding", "user-agent", "proxy-authorization"}


def parse_credentials(basic_auth: str | None, headers: Sequence[str]) -> dict[str, str]:
    """The headers to send. No message repeats what was given: any part of it may be the secret."""
    pairs = [_header(line) for line in headers]
    if basic_auth is not None:
        if ":" not in basic_auth or not basic_auth.isprintable():
            raise UsageError("The login must be user:password, on one line.")
        pairs.append(("Authorization", f"Basic {b64encode(basic_auth.encode()).decode()}"))
    if len({name.lower() for name, _ in pairs}) < len(pairs):
        raise UsageError("A header is given twice. A login counts as Authorization.")
    return dict(pairs)


def _header(line: str) -> tuple[str, str]:
    if not (found := _HEADER.fullmatch(line.strip(" "))):
        raise UsageError('A header must be "Name: value", in ASCII and on one line.')
    if found[1].lower() in _OURS:
        raise UsageError(f"The header {found[1].title()} cannot be set.")
    return found[1], found[2]


@dataclass(frozen=True)
class Credentials:
    origin: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def added_to(self, headers: Mapping[str, str], url: str) -> dict[str, str]:
        sent = dict(headers)
        if origin_of(url) in (self.origin, self.origin.replace("http://", "https://")):
            for name, value in self.headers.items():
                same = next((other for other in sent if other.lower() == name.lower()), name)
                sent[same] = f"{value}; {sent[same]}" if same == "Cookie" and same in sent else value
        return sent

    def hidden_in(self, body: bytes) -> bytes:
        return b"".join(self._echoes.hidden_in(iter([body]))) if self.headers else body

    def hidden_in_text(self, text: str) -> str:
        if not self.headers:
            return text
        return self.hidden_in(text.encode(errors="replace")).decode(errors="replace")

    def hidden_in_response(self, response: Response) -> Response:
        if not self.headers:
            return response
        return replace(
            response,
            url=self.hidden_in_text(response.url),
            redirected_from=[self.hidden_in_text(url) for url in response.redirected_from],
            headers={name: self.hidden_in_text(value) for name, value in response.headers.items()},
            head=self.hidden_in(response.head),
            chunks=self._echoes.hidden_in(response.chunks),
        )

    def hide_in_error(self, error: FetchError) -> None:
        error.url = error.url and self.hidden_in_text(error.url)
        error.reason = self.hidden_in_text(error.reason)
        error.args = (error.cause, error.reason, error.status)

    @cached_property
    def _echoes(self) -> Echoes:
        return Echoes(secrets_in(self.headers), public=f"{self.origin}/")
