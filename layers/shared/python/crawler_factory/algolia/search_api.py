"""Algolia's Search API, through its own client: indices, settings, keys, records and queries."""

import json
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.faults import AlgoliaError, reason_in, retried, scrubbed, wait_until

Json = dict[str, Any]


class SearchApi:
    def __init__(self, app_id: str, key: SecretStr, stand_in_url: str | None) -> None:
        self._app_id, self._key, self._stand_in_url = app_id, key, stand_in_url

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

    def delete_index(self, index: str) -> None:
        self._call("delete_index", index)

    def save(self, index: str, records: list[Json]) -> None:
        requests = [{"action": "updateObject", "body": record} for record in records]
        self._wait(index, self._call("batch", index, {"requests": requests}))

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
        # The client itself tries another host after a time-out, and so can make two.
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

        # A new client each time, since after one 5xx a client shuns that host for five minutes.
        client = self._client()
        try:
            return dict(json.loads(getattr(client, f"{operation}_with_http_info")(*args, **options).raw_data))
        except RequestException as error:
            raise AlgoliaError(
                f"Algolia's Search API answered {error.status_code}: {self._reason(error.message)}.",
                error.status_code,
            ) from None
        except AlgoliaException:
            raise AlgoliaError("Algolia's Search API failed or timed out on every host.") from None
        except (OSError, ValueError) as error:  # Their text holds the URL, which may hold a key.
            raise AlgoliaError(
                f"Algolia's Search API gave no answer that could be read ({type(error).__name__})."
            ) from None
        finally:
            client.close()

    def _reason(self, message: object) -> str:
        return scrubbed(reason_in(message), [self._key.get_secret_value()])[:500].rstrip(".")

    def _client(self) -> Any:
        # Imported late: it takes most of a second.
        from algoliasearch.http.hosts import Host, HostsCollection
        from algoliasearch.search.client import SearchClientSync
        from algoliasearch.search.config import SearchConfig

        config = SearchConfig(self._app_id, self._key.get_secret_value())
        if self._stand_in_url:
            url = urlsplit(self._stand_in_url)
            config.hosts = HostsCollection([Host(url.hostname or "", scheme=url.scheme, port=url.port)])
            config.proxies = {}
        return SearchClientSync.create_with_config(config)
