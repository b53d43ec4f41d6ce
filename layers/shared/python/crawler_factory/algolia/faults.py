"""What can go wrong in a call to Algolia, and when it is safe to call again."""

import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from crawler_factory.errors import CrawlerFactoryError

T = TypeVar("T")

ATTEMPTS = 4
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30.0
TASK_SECONDS = 120.0
REDACTED = "[redacted]"


class AlgoliaError(CrawlerFactoryError):
    """Algolia refused a call or, with no `status`, gave no answer that could be read."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def may_have_acted(self) -> bool:
        return self.status is None or self.status >= 500


def retried(call: Callable[[], T], took_effect: Callable[[], T | None] | None = None) -> T:
    """A call that must not happen twice gives `took_effect`, which finds the result of a lost reply."""
    attempt = 0
    while True:
        attempt += 1
        try:
            return call()
        except AlgoliaError as error:
            if not (error.may_have_acted or error.status == 429):
                raise
            if attempt < ATTEMPTS:
                pause = max(error.retry_after, FIRST_PAUSE_SECONDS * 2 ** (attempt - 1))
                time.sleep(min(pause, LONGEST_PAUSE_SECONDS))
            if took_effect and error.may_have_acted and (result := took_effect()):
                return result
            if attempt == ATTEMPTS:
                raise


def wait_until(finished: Callable[[], bool], what: str) -> None:
    give_up, pause = time.monotonic() + TASK_SECONDS, FIRST_PAUSE_SECONDS / 10
    while not finished():
        if time.monotonic() > give_up:
            raise AlgoliaError(f"Algolia has not finished {what} after {TASK_SECONDS:g} s. Try again later.")
        time.sleep(pause)
        pause = min(pause * 2, 2)


def reason_in(body: Any) -> str:
    """The words of an error, which may be nested under `error` and may have a list of details."""
    if not isinstance(body, dict):
        return body if isinstance(body, str) else ""
    parts = [reason_in(body.get("error")), body.get("message") or body.get("code")]
    return " ".join(str(part) for part in [*parts, *map(reason_in, body.get("errors") or [])] if part)


def scrubbed(text: str, keys: Iterable[str]) -> str:
    """A server may quote what it was sent."""
    for key in sorted(filter(None, keys), key=len, reverse=True):
        text = text.replace(key, REDACTED)
    return text


def redacted(config: dict[str, Any]) -> dict[str, Any]:
    """A fetched config without its write key, or the logins, headers and proxy that it uses on the site."""

    def hide(value: Any) -> Any:
        return {key: hide(item) for key, item in value.items()} if isinstance(value, dict) else REDACTED

    shown = config | {key: hide(config[key]) for key in ("apiKey", "login") if key in config}
    if options := config.get("requestOptions"):
        shown["requestOptions"] = options | {
            key: hide(options[key]) for key in ("headers", "proxy") if key in options
        }
    return shown
