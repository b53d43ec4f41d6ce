"""One request of the browser's, held until we send it, answer it ourselves or drop it."""

import time
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue

from crawler_factory.fetching.browser.chromium import Chromium, Event
from crawler_factory.fetching.browser.tunnel import Tunnel
from crawler_factory.fetching.credentials import Credentials
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response, joined_headers

READ_BYTES = 64 * 1024
_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


class Paused:
    def __init__(self, chromium: Chromium, tunnel: Tunnel, limits: Limits, event: Event) -> None:
        self._chromium = chromium
        self._tunnel = tunnel
        self._limits = limits
        self._headers: Mapping[str, str] = event["request"]["headers"]
        self.id: str = event["requestId"]
        self.url: str = event["request"]["url"]
        self.method: str = event["request"]["method"]
        self.kind: str = event["resourceType"]
        self.frame: str = event.get("frameId", "")
        self.answers: SimpleQueue[Event] = SimpleQueue()

    def send(self, credentials: Credentials) -> Response:
        """The page sees nothing of the answer. Headers that are set here do not follow a redirect."""
        self._tunnel.expect(self.url)
        headers = _listed(credentials.added_to(self._headers, self.url))
        self._chromium.send("Fetch.continueRequest", requestId=self.id, headers=headers)
        try:
            answer = self.answers.get(timeout=self._limits.silence_seconds)
        except Empty:
            raise FetchError("timeout", "the server did not answer in time") from None
        if "responseErrorReason" in answer:
            raise self._tunnel.failure(self.url) or FetchError("broken", "the connection broke off")
        pairs = ((header["name"], header["value"]) for header in answer.get("responseHeaders", ()))
        response = Response(self.url, answer["responseStatusCode"], joined_headers(pairs), iter(()))
        if response.location is None:
            response.chunks = self._body(response.headers)
        return response

    def answer(self, status: int, headers: Mapping[str, str], body: bytes) -> None:
        self._chromium.send(
            "Fetch.fulfillRequest",
            requestId=self.id,
            responseCode=status,
            responsePhrase="Answered",
            responseHeaders=_listed({name: headers[name] for name in headers if name not in _OF_THE_WIRE}),
            body=b64encode(body).decode(),
        )

    def follow_redirect(self) -> None:
        self._chromium.send("Fetch.continueRequest", requestId=self.id)

    def drop(self) -> None:
        """Does not wait, so any thread may call it."""
        with suppress(FetchError):
            how = {"requestId": self.id, "errorReason": "Aborted"}
            self._chromium.begin(self._chromium.devtools.send("Fetch.failRequest", how))

    def _body(self, headers: Mapping[str, str]) -> Iterator[bytes]:
        limits, chromium = self._limits, self._chromium
        stream = chromium.send("Fetch.takeResponseBodyAsStream", requestId=self.id)["stream"]
        seconds = limits.silence_seconds + READ_BYTES / limits.min_bytes_a_second
        size, left, ended = 0, limits.response_seconds, False
        try:
            while not ended:
                start = time.monotonic()
                part = chromium.send("IO.read", min(seconds, left), handle=stream, size=READ_BYTES)
                left, ended = left - (time.monotonic() - start), part["eof"]
                data = b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
                size += len(data)
                yield data
        finally:
            with suppress(FetchError):
                chromium.begin(chromium.devtools.send("IO.close", {"handle": stream}))
        # The stream ends in the same way whether or not the connection broke.
        if "content-encoding" not in headers and headers.get("content-length", str(size)) != str(size):
            raise FetchError("broken", "the connection broke off")


def _listed(headers: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": line} for name, value in headers.items() for line in value.split("\n")]
