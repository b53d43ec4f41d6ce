"""Algolia's Crawler API, for which it publishes no Python client."""

import base64
import re
from collections.abc import Callable, Iterator
from typing import Any, Self

import httpx

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import AlgoliaError, reason_in, retried, seconds_left, wait_until
from crawler_factory.algolia.redaction import scrubbed
from crawler_factory.core.errors import UsageError

BASE_URL = "https://crawler.algolia.com/api"
TIMEOUT_SECONDS = 60.0
PAGE_SIZE = 100
LAST_PAGE = 100
HINTS = {
    401: " Check the crawler user ID and the crawler API key, which are not the application's.",
    403: " The crawler does not exist, or these keys have no rights to it.",
}

Json = dict[str, Any]


def is_crawler_id(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", text))


def last_start(crawler: Json) -> str | None:
    """The specification and the service spell it differently."""
    return crawler.get("lastReindexStartedAt") or crawler.get("lastReindexStartAt")


class CrawlerApi:
    def __init__(self, account: Account) -> None:
        self._app_id = account.app_id
        _, user, key = account.revealed_keys()
        token = base64.b64encode(f"{user}:{key}".encode()).decode()
        self._keys = [*account.revealed_keys(), token]
        self._http = httpx.Client(
            base_url=f"{account.stand_in_url}/api" if account.stand_in_url else BASE_URL,
            headers={"Authorization": f"Basic {token}"},
            trust_env=not account.stand_in_url,
        )

    def crawlers(self, name: str | None = None) -> list[Json]:
        """Each one's id and name. Algolia's filter may be loose, so names are compared here too."""
        found = self._all("/1/crawlers", {"name": name} if name else {})
        return [crawler for crawler in found if name in (None, crawler["name"])]

    def verified_domains(self) -> set[str]:
        own = (each for each in self._all("/1/domains", {}) if each.get("appId") in (None, self._app_id))
        return {each["domain"].lower() for each in own if each.get("validated")}

    def indices_written_by(self, crawler: str) -> set[str] | None:
        """In this application. None if the crawler cannot be read."""
        if not (live := self.find(crawler)):
            return None
        config = live["config"]
        actions = config.get("actions", []) if config.get("appId") == self._app_id else []
        return {(config.get("indexPrefix") or "") + action["indexName"] for action in actions}

    def find(self, crawler: str) -> Json | None:
        """With its config. A listed crawler can answer 403: it may be barred to us, or deleted since."""
        try:
            return self.get(crawler, with_config=True)
        except AlgoliaError as error:
            if error.status != 403:
                raise
            return None

    def get(self, crawler: str, *, with_config: bool = False) -> Json:
        return self._call("GET", _path(crawler), params={"withConfig": "true"} if with_config else None)

    def create(self, name: str, config: Json, find: Callable[[], str | None]) -> str:
        """`find` gives the id of the crawler that an unanswered attempt made, if it made one."""
        body = {"name": name, "config": config}
        return retried(lambda: str(self._once("POST", "/1/crawlers", json=body)["id"]), find)

    def replace(self, crawler: str, **name_or_config: Any) -> None:
        self._wait(crawler, self._call("PATCH", _path(crawler), json=name_or_config))

    def change_config(self, crawler: str, changes: Json) -> None:
        """Adds a version, so the change can be undone in Algolia's editor."""
        self._wait(crawler, self._call("PATCH", _path(crawler, "/config"), json=changes))

    def delete(self, crawler: str) -> None:
        def is_gone() -> bool:
            return all(each["id"] != crawler for each in self.crawlers())

        try:
            retried(lambda: bool(self._once("DELETE", _path(crawler))), is_gone)
        except AlgoliaError as error:
            if not (error.status == 403 and is_gone()):  # Another machine may have been quicker.
                raise

    def reindex(self, crawler: str) -> None:
        """Its task is not waited for: it may stay pending for the whole crawl."""
        before = last_start(self.get(crawler))

        def has_started() -> bool:
            now = self.get(crawler)
            return bool(now.get("reindexing") and now.get("running")) or last_start(now) != before

        retried(lambda: bool(self._once("POST", _path(crawler, "/reindex"))), has_started)

    def pause(self, crawler: str) -> None:
        self._call("POST", _path(crawler, "/pause"))

    def resume(self, crawler: str) -> None:
        self._call("POST", _path(crawler, "/run"))

    def cancel(self, crawler: str, task: str) -> None:
        path = _path(crawler, f"/tasks/{task}/cancel")
        retried(
            lambda: self._once("POST", path, has_reply=False) is not None,
            lambda: not self.get(crawler).get("blocked"),
        )

    def test(self, crawler: str, url: str) -> Json:
        return self._call("POST", _path(crawler, "/test"), json={"url": url})

    def url_stats(self, crawler: str) -> list[Json]:
        return self._call("GET", _path(crawler, "/stats/urls")).get("data") or []

    def runs(self, crawler: str, limit: int) -> list[Json]:
        query = {"limit": limit, "order": "DESC"}
        return self._call("GET", _path(crawler, "/crawl_runs"), params=query).get("logs") or []

    def run_file(self, crawler: str, run: str) -> str:
        if not re.fullmatch(r"[\w-]+", run):
            raise UsageError(f"{run[:80]!r} is not the id of a crawl.")
        return str(self._call("GET", _path(crawler, f"/{run}/download")).get("file", ""))

    def _wait(self, crawler: str, reply: Json) -> None:
        path = _path(crawler, f"/tasks/{reply['taskId']}")
        wait_until(lambda: not self._call("GET", path).get("pending"), "changing the crawler")

    def _all(self, path: str, query: Json) -> Iterator[Json]:
        for page in range(1, LAST_PAGE + 1):
            paging = {"appId": self._app_id, "page": page, "itemsPerPage": PAGE_SIZE}
            try:
                reply = self._call("GET", path, params=query | paging)
            except AlgoliaError as error:
                if error.status == 404:  # How it may say that nothing matches.
                    return
                raise
            yield from reply.get("items") or []
            if page * reply.get("itemsPerPage", PAGE_SIZE) >= reply.get("total", 0):
                return

    def _call(self, method: str, path: str, **options: Any) -> Json:
        """For calls that do no harm twice."""
        return retried(lambda: self._once(method, path, **options))

    def _once(self, method: str, path: str, *, has_reply: bool = True, **options: Any) -> Json:
        try:
            response = self._http.request(method, path, timeout=seconds_left(TIMEOUT_SECONDS), **options)
        except httpx.HTTPError as error:
            raise AlgoliaError(f"Algolia's Crawler API did not answer ({type(error).__name__}).") from None
        try:
            body = response.json()
        except ValueError:
            body = re.sub(r"(<[^<>]*>|\s)+", " ", response.text).strip()
        if response.is_success and (isinstance(body, dict) or not has_reply):
            return body if has_reply else {}
        status, reason = response.status_code, scrubbed(reason_in(body), self._keys)[:500].rstrip(".")
        if response.is_success:
            raise AlgoliaError(f"Algolia's Crawler API gave a reply that is not JSON: {reason}.")
        wait = response.headers.get("retry-after", "")
        raise AlgoliaError(
            f"Algolia's Crawler API answered {status}: {reason or 'no reason given'}.{HINTS.get(status, '')}",
            status,
            float(wait) if wait.isdecimal() else 0,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()


def _path(crawler: str, rest: str = "") -> str:
    if not is_crawler_id(crawler):
        raise UsageError(f"{crawler[:80]!r} is not the id of a crawler.")
    return f"/1/crawlers/{crawler}{rest}"
