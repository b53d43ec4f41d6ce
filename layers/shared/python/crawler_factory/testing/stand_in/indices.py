"""The Search API: indices, settings and keys, with the limits of the free plan."""

import json
import secrets
import time
from copy import deepcopy
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from crawler_factory.algolia import PLANS
from crawler_factory.extract import MAX_RECORD_BYTES, size_of
from crawler_factory.testing.stand_in.contract import Refusal
from crawler_factory.testing.stand_in.index import Index

Json = dict[str, Any]
FREE = PLANS["free"]
RECORDS_A_SECOND = 100
"""How fast an index takes new settings, so that a large one takes minutes."""
LARGEST_USER_DATA = 32_000
MOST_SYNONYMS = 1000
NEVER_COPIED = ("enableReRanking", "mode", "replicas")


@dataclass
class Indices:
    allowance: int = FREE.indices
    most_records: int | None = FREE.records
    most_crawled_urls: int | None = FREE.crawls
    publishing_seconds: float = 0
    """What new settings take on an index that has records, beyond the time for its size."""
    crawled_urls: int = 0
    by_name: dict[str, Index] = field(default_factory=dict)
    keys: dict[str, Json] = field(default_factory=dict)
    _tasks: dict[int, float] = field(default_factory=dict)
    """Each is pending when it is first asked about, and until its time."""
    _deleting: set[str] = field(default_factory=set)
    """Each goes when a task of its own is asked about or written, so after any copy to its name."""

    def open(self, name: str) -> Index:
        self._finish_deleting(name)
        if name not in self.by_name:
            self.must_have_room(0)
        return self.by_name.setdefault(name, Index())

    def must_have_room(self, records: int) -> None:
        """For one more index, with so many records."""
        if len(self.by_name) >= self.allowance:
            raise Refusal(400, "Too many indices, please remove unused indices before pushing more data.")
        self._must_be_within_quota(records)

    def add_key(self, key: Json, value: str | None = None) -> str:
        value = value or secrets.token_hex(16)
        now = int(time.time()) * 1000  # In whole seconds, as in the specification's example.
        self.keys[value] = key | {"value": value, "createdAt": self.keys.get(value, {}).get("createdAt", now)}
        return value

    def allows(self, key: str | None, acl: str, index: str) -> bool:
        known = self.keys.get(key or "", {})
        return acl in known.get("acl", ()) and any(
            fnmatchcase(index, glob) for glob in known.get("indexes") or "*"
        )

    def answer(self, method: str, path: list[str], query: dict[str, str], body: Any) -> Json:
        for index in self.by_name.values():
            index.publish()
        match method, path:
            case "GET", ["indexes"]:
                size, names = int(query.get("hitsPerPage", 100)), sorted(self.by_name)
                shown = [
                    (name, self.by_name[name]) for name in names[int(query.get("page", 0)) * size :][:size]
                ]
                items = [
                    {
                        "name": name,
                        "entries": len(each.records),
                        "updatedAt": each.updated_at.isoformat() if each.records else "",
                    }
                    for name, each in shown
                ]
                return {"items": items, "nbPages": -(-len(names) // size)}
            case "GET", ["indexes", name, "settings"]:
                return {"hitsPerPage": 20} | self._existing(name).settings
            case "POST", ["indexes", "*", "queries"]:
                return {
                    "results": [
                        self._existing(each["indexName"]).search(each["indexName"], each)
                        for each in body["requests"]
                    ]
                }
            case "POST", ["indexes", name, "query"]:
                return self._existing(name).search(name, body)
            case "POST", ["indexes", name, "browse"]:
                return self._browse(self._existing(name), body)
            case "GET", ["indexes", name, "task", task]:
                self._finish_deleting(name)
                at = self._tasks.get(int(task), 0)
                self._tasks[int(task)] = at if at > time.time() else 0
                is_indexed = name not in self.by_name or self.by_name[name].is_indexed()
                return {"status": "published" if is_indexed and not at else "notPublished"}
            case "GET", ["keys"]:
                return {"keys": list(self.keys.values())}
            case "POST" | "PUT", ["keys", *given]:
                return {"key": self.add_key(body, *given)}
            case "DELETE", ["keys", key]:
                self.keys.pop(key, None)
                return {}
        self._tasks[number := secrets.randbits(40)] = self._write(method, path, body) or time.time()
        return {"taskID": number}

    def _write(self, method: str, path: list[str], body: Any) -> float | None:
        """Returns when it will be published, if that takes time."""
        match method, path:
            case "PUT", ["indexes", name, "settings"]:
                if len(json.dumps(body.get("userData"))) > LARGEST_USER_DATA:
                    raise Refusal(400, "userData is too big.")
                index = self.open(name)
                wait = (
                    self.publishing_seconds + len(index.records) // RECORDS_A_SECOND if index.records else 0
                )
                index.pending.append(
                    (at := max([time.time() + wait, *(at for at, _ in index.pending)]), body)
                )
                index.publish()
                return at
            case "DELETE", ["indexes", name]:
                self._deleting.add(name)
            case "POST", ["indexes", name, "batch"]:
                self._change(name, body["requests"])
            case "POST", ["indexes", name, "operation"]:
                operation = self._copy if body["operation"] == "copy" else self._move
                operation(name, body["destination"])
            case "POST", ["indexes", name, "synonyms", "batch"]:
                index = self.open(name)
                synonyms = index.synonyms | {each["objectID"]: each for each in body}
                if len(synonyms) > MOST_SYNONYMS:
                    raise Refusal(400, "Too many synonyms.")
                index.set_synonyms(synonyms)
            case "DELETE", ["indexes", name, "synonyms", id]:
                index = self._existing(name)
                index.set_synonyms({key: each for key, each in index.synonyms.items() if key != id})
            case _:
                raise Refusal(404, "Path not supported.")
        return None

    def _copy(self, name: str, to: str) -> None:
        """An index that is not there gives an empty copy. What was pending is in the copy, being earlier."""
        source = self.by_name.get(name, Index())
        self.by_name.pop(to, None)
        self.must_have_room(len(source.records))
        settings = {key: value for key, value in source.settings.items() if key not in NEVER_COPIED}
        for _, pending in source.pending:
            settings = {key: value for key, value in (settings | pending).items() if value is not None}
        self.by_name[to] = Index(*deepcopy((settings, source.records, source.synonyms)))

    def _move(self, name: str, to: str) -> None:
        """That of an index that is not there is ignored, with no error."""
        if name in self.by_name:
            self.by_name[to] = self.by_name.pop(name)

    def _finish_deleting(self, name: str) -> None:
        if name in self._deleting:
            self._deleting.remove(name)
            self.by_name.pop(name, None)

    def _change(self, name: str, requests: list[Json]) -> None:
        if any(size_of(request["body"]) > MAX_RECORD_BYTES for request in requests):
            raise Refusal(400, "Record is too big.")
        index = self.open(name)
        for request in requests:
            id = request["body"].get("objectID") or secrets.token_hex(8)
            index.records[id] = request["body"] | {"objectID": id}
            if request["action"] == "deleteObject":
                del index.records[id]
        index.replace(index.records)
        self._must_be_within_quota(0)

    def _browse(self, index: Index, body: Json) -> Json:
        params: Json = json.loads(body["cursor"]) if "cursor" in body else body | {"start": 0}
        end, wanted = (
            params["start"] + min(1000, params.get("hitsPerPage", 1000)),
            params.get("attributesToRetrieve"),
        )
        hits = [
            {
                name: value
                for name, value in record.items()
                if not wanted or "*" in wanted or name in (*wanted, "objectID")
            }
            for record in list(index.records.values())[params["start"] : end]
        ]
        return {"hits": hits} | (
            {"cursor": json.dumps(params | {"start": end})} if end < len(index.records) else {}
        )

    def _must_be_within_quota(self, more_records: int) -> None:
        records = more_records + sum(len(index.records) for index in self.by_name.values())
        if records > (self.most_records or records) or self.crawled_urls > (
            self.most_crawled_urls or self.crawled_urls
        ):
            raise Refusal(
                403, "This operation cannot be processed, the application is blocked: over its plan's quota."
            )

    def _existing(self, name: str) -> Index:
        if name not in self.by_name:
            raise Refusal(404, "Index does not exist.")
        return self.by_name[name]
