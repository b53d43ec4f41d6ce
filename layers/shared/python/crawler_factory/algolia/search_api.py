"""Algolia's Search API, through its own client: indices, settings, keys, records and queries."""

import json
import random
from collections import deque
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import AlgoliaError, reason_in, retried, seconds_left, wait_until
from crawler_factory.algolia.redaction import scrubbed

CONNECT_SECONDS, ANSWER_SECONDS = 2.0, 30.0

Json = dict[str, Any]


def hosts_of(app_id: str) -> list[str]:
    """The main one, then three with another DNS provider. Not `-dsn`, whose replicas may be behind."""
    fallbacks = [f"https://{app_id}-{number}.algolianet.com" for number in random.sample((1, 2, 3), 3)]
    return [f"https://{app_id}.algolia.net", *fallbacks]


class SearchApi:
    def __init__(self, app_id: str, key: SecretStr, stand_in_url: str | None) -> None:
        self._app_id, self._key, self._is_stand_in = app_id, key, bool(stand_in_url)
        self._hosts = deque([stand_in_url] if stand_in_url else hosts_of(app_id))

    @classmethod
    def of(cls, account: Account) -> "SearchApi":
        return cls(account.app_id, account.api_key, account.stand_in_url)

    def indices(self) -> set[str]:
        names: set[str] = set()
        page, pages = 0, 1
        while page < pages:
            reply = self._call("list_indices", page=page, hits_per_page=100)
            names |= {index["name"] for index in reply["items"]}
            page, pages = page + 1, reply.get("nbPages", 1)
        return names

    def settings(self, index: str) -> Json:
        return self._call("get_settings", index)

    def set_settings(self, index: str, settings: Json) -> None:
        """Creates the index if there is none."""
        self._wait(index, self._call("set_settings", index, settings))

    def save_synonyms(self, index: str, by_id: dict[str, list[str]]) -> None:
        hits = [{"objectID": id, "type": "synonym", "synonyms": words} for id, words in by_id.items()]
        self._wait(index, self._call("save_synonyms", index, hits))

    def delete_synonym(self, index: str, id: str) -> None:
        try:
            self._call("delete_synonym", index, id)
        except AlgoliaError as error:
            if error.status != 404:
                raise

    def delete_index(self, index: str) -> None:
        self._call("delete_index", index)

    def save(self, index: str, records: list[Json]) -> None:
        """Returns once Algolia has accepted them, which is a little before they can be found."""
        requests = [{"action": "updateObject", "body": record} for record in records]
        self._call("batch", index, {"requests": requests})

    def search(self, index: str, query: str) -> list[Json]:
        return list(self._call("search_single_index", index, {"query": query})["hits"])

    def search_key(self, label: str, indices: list[str]) -> str:
        """The one key described by `label`, made or changed so that it can only search `indices`."""
        wanted = {"acl": ["search"], "indexes": sorted(indices), "description": label}

        def labelled() -> list[Json]:
            keys = [key for key in self._call("list_api_keys")["keys"] if key.get("description") == label]
            return sorted(keys, key=lambda key: key["createdAt"])

        if not (keys := labelled()):
            retried(lambda: bool(self._once("add_api_key", wanted)), lambda: bool(labelled()))
            wait_until(lambda: bool(labelled()), "making the search key")
            keys = labelled()
        # A key is listed a while after it is made, so an attempt whose reply was lost can leave two.
        for spare in keys[1:]:
            self._call("delete_api_key", spare["value"])
        key = keys[0]
        if sorted(key.get("indexes", [])) != wanted["indexes"] or key["acl"] != wanted["acl"]:
            # An update resets what it leaves out, such as the referrers that its owner has since set.
            limits = {name: value for name, value in key.items() if name not in ("value", "createdAt")}
            self._call("update_api_key", key["value"], limits | wanted)
        return str(key["value"])

    def _wait(self, index: str, reply: Json) -> None:
        wait_until(
            lambda: self._call("get_task", index, reply["taskID"])["status"] == "published",
            f"writing to {index}",
        )

    def _call(self, operation: str, *args: Any, **options: Any) -> Json:
        return retried(lambda: self._once(operation, *args, **options))

    def _once(self, operation: str, *args: Any, **options: Any) -> Json:
        from algoliasearch.http.exceptions import AlgoliaException, RequestException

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
        # Imported late: it takes most of a second.
        from algoliasearch.http.hosts import Host, HostsCollection
        from algoliasearch.search.client import SearchClientSync
        from algoliasearch.search.config import SearchConfig

        config = SearchConfig(self._app_id, self._key.get_secret_value())
        url = urlsplit(self._hosts[0])
        config.hosts = HostsCollection([Host(url.hostname or "", scheme=url.scheme, port=url.port)])
        config.connect_timeout = 1 + int(1000 * seconds_left(CONNECT_SECONDS))
        config.read_timeout = config.write_timeout = 1 + int(1000 * seconds_left(ANSWER_SECONDS))
        config.max_rate_limit_retries = 0
        if self._is_stand_in:
            config.proxies = {}
        return SearchClientSync.create_with_config(config)
