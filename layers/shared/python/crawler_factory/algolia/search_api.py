"""Algolia's Search API, through its own client: indices, settings, keys, records and queries."""

import json
import random
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr
lazy from algoliasearch.http.exceptions import AlgoliaException, RequestException
lazy from algoliasearch.http.hosts import Host, HostsCollection
lazy from algoliasearch.search.client import SearchClientSync
lazy from algoliasearch.search.config import SearchConfig

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import (
    AlgoliaError,
    becomes_true,
    reason_in,
    retried,
    seconds_left,
    wait_until,
)
from crawler_factory.algolia.redaction import scrubbed

CONNECT_SECONDS, ANSWER_SECONDS = 2.0, 30.0
SETTINGS_SECONDS, LONGEST_TASK_SECONDS = 5.0, 3600.0

Json = dict[str, Any]


def hosts_of(app_id: str) -> list[str]:
    """The main one, then three with another DNS provider. Not `-dsn`, whose replicas may be behind."""
    fallbacks = [f"https://{app_id}-{number}.algolianet.com" for number in random.sample((1, 2, 3), 3)]
    return [f"https://{app_id}.algolia.net", *fallbacks]


class SearchApi:
    def __init__(self, app_id: str, key: SecretStr, stand_in_url: str | None) -> None:
        self._app_id, self._key, self._is_stand_in = app_id, key, bool(stand_in_url)
        self._hosts = deque([stand_in_url] if stand_in_url else hosts_of(app_id))
        self.while_waiting: Callable[[], None] = lambda: None
        """Called after each look at a task, which may outlast the lease of a lock."""

    @classmethod
    def of(cls, account: Account) -> SearchApi:
        return cls(account.app_id, account.api_key, account.stand_in_url)

    def indices(self) -> set[str]:
        return set(self.listed())

    def listed(self) -> dict[str, Json]:
        """By name, each with its `entries` and `updatedAt`."""
        found: dict[str, Json] = {}
        page, pages = 0, 1
        while page < pages:
            reply = self._call("list_indices", page=page, hits_per_page=100)
            found |= {index["name"]: index for index in reply["items"]}
            page, pages = page + 1, reply.get("nbPages", 1)
        return found

    def settings(self, index: str) -> Json:
        """Empty, if there is no such index, or not yet."""
        try:
            return self._call("get_settings", index)
        except AlgoliaError as error:
            if error.status != 404:
                raise
            return {}

    def set_settings(self, index: str, settings: Json, *, waits: bool = True) -> bool:
        """Creates the index if there is none. False if they are not published yet, which can take half an
        hour.
        """
        task = self._call("set_settings", index, settings)
        return waits and self._is_published(index, task)

    def save_synonyms(self, index: str, by_id: dict[str, list[str]]) -> None:
        hits = [{"objectID": id, "type": "synonym", "synonyms": words} for id, words in by_id.items()]
        self._is_published(index, self._call("save_synonyms", index, hits))

    def delete_synonym(self, index: str, id: str) -> None:
        try:
            self._call("delete_synonym", index, id)
        except AlgoliaError as error:
            if error.status != 404:
                raise

    def delete_index(self, index: str) -> None:
        """Waits, or the deletion could overtake a later copy to that name."""
        self.wait(index, self._call("delete_index", index))

    def save(self, index: str, records: list[Json]) -> None:
        """Returns once Algolia has accepted them, which is a little before they can be found."""
        requests = [{"action": "updateObject", "body": record} for record in records]
        self._call("batch", index, {"requests": requests})

    def change(self, index: str, requests: list[Json]) -> Json:
        """Returns the task. An index does its tasks in order."""
        return self._call("batch", index, {"requests": requests})

    def browse(self, index: str, attributes: list[str]) -> Iterator[Json]:
        params: Json = {"attributesToRetrieve": attributes, "hitsPerPage": 1000, "distinct": False}
        while params:
            reply = self._call("browse", index, params)
            yield from reply["hits"]
            params = {"cursor": reply["cursor"]} if reply.get("cursor") else {}

    def copy(self, index: str, to: str) -> None:
        """With its records, synonyms, rules and settings, except `mode`, `enableReRanking` and `replicas`."""
        self.wait(index, self._call("operation_index", index, {"operation": "copy", "destination": to}))

    def move(self, index: str, to: str) -> None:
        """Searches go from the old records to the new at one moment."""
        operation = {"operation": "move", "destination": to}
        task = retried(
            lambda: self._once("operation_index", index, operation),
            lambda: None if self.settings(index) else {"moved": True},
        )
        if "taskID" in task:
            self.wait(index, task)

    def search(self, index: str, query: str) -> list[Json]:
        return list(self._call("search_single_index", index, {"query": query})["hits"])

    def search_each(self, requests: list[Json]) -> list[Json]:
        return list(self._call("search", {"requests": requests})["results"])

    def delete_key(self, key: str) -> None:
        self._call("delete_api_key", key)

    def api_keys(self) -> list[Json]:
        return list(self._call("list_api_keys")["keys"])

    def key(self, label: str, acl: list[str], indices: list[str]) -> str:
        """A key described by `label`, made or changed so that it can do only that, to only those."""
        wanted = {"acl": sorted(acl), "indexes": sorted(indices), "description": label}

        def labelled() -> list[Json]:
            keys = [key for key in self.api_keys() if key.get("description") == label]
            return sorted(keys, key=lambda key: (key["createdAt"], key["value"]))

        if not (keys := labelled()):
            retried(lambda: bool(self._once("add_api_key", wanted)), lambda: bool(labelled()))
            wait_until(lambda: bool(labelled()), "making a key")
            keys = labelled()
        # A lost reply or another machine can leave two. Either may be in use, so both are kept right.
        for key in keys:
            if sorted(key.get("indexes", [])) != wanted["indexes"] or sorted(key["acl"]) != wanted["acl"]:
                # An update resets what it leaves out, such as the referrers that its owner has since set.
                limits = {name: value for name, value in key.items() if name not in ("value", "createdAt")}
                self._call("update_api_key", key["value"], limits | wanted)
        return str(keys[0]["value"])

    def wait(self, index: str, task: Json) -> None:
        def is_done() -> bool:
            done = self._is_done(index, task)
            self.while_waiting()
            return done

        wait_until(is_done, f"writing to {index}", LONGEST_TASK_SECONDS)

    def _is_published(self, index: str, task: Json) -> bool:
        return becomes_true(lambda: self._is_done(index, task), SETTINGS_SECONDS)

    def _is_done(self, index: str, task: Json) -> bool:
        return bool(self._call("get_task", index, task["taskID"])["status"] == "published")

    def _call(self, operation: str, *args: Any, **options: Any) -> Json:
        return retried(lambda: self._once(operation, *args, **options))

    def _once(self, operation: str, *args: Any, **options: Any) -> Json:

        client = self._client()
        try:
            return dict(json.loads(getattr(client, f"{operation}_with_http_info")(*args, **options).raw_data))
        except RequestException as error:
            raise AlgoliaError(
                f"Algolia's Search API answered {error.status_code}: {self._reason(error.message)}.",
                error.status_code,
            ) from None
        except (AlgoliaException, OSError, ValueError) as error:  # Their text may hold a URL with a key.
            self._hosts.rotate(-1)
            raise AlgoliaError(
                f"Algolia's Search API gave no answer that could be read ({type(error).__name__})."
            ) from None
        finally:
            client.close()

    def _reason(self, message: object) -> str:
        return scrubbed(reason_in(message), [self._key.get_secret_value()])[:500].rstrip(".")

    def _client(self) -> Any:
        """For one attempt at one host. Left to itself, it tries no other after a failed connection."""

        config = SearchConfig(self._app_id, self._key.get_secret_value())
        url = urlsplit(self._hosts[0])
        config.hosts = HostsCollection([Host(url.hostname or "", scheme=url.scheme, port=url.port)])
        config.connect_timeout = 1 + int(1000 * seconds_left(CONNECT_SECONDS))
        config.read_timeout = config.write_timeout = 1 + int(1000 * seconds_left(ANSWER_SECONDS))
        config.max_rate_limit_retries = 0
        if self._is_stand_in:
            config.proxies = {}
        return SearchClientSync.create_with_config(config)
