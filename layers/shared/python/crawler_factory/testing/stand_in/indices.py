"""The Search API: indices, settings, keys, and a search that only looks for words."""

import json
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from crawler_factory.extract import MAX_RECORD_BYTES
from crawler_factory.testing.stand_in.contract import Refusal

Json = dict[str, Any]


@dataclass
class Index:
    settings: Json = field(default_factory=dict)
    records: dict[str, Json] = field(default_factory=dict)
    synonyms: dict[str, Json] = field(default_factory=dict)


@dataclass
class Indices:
    allowance: int = 10
    by_name: dict[str, Index] = field(default_factory=dict)
    keys: dict[str, Json] = field(default_factory=dict)
    _pending: set[int] = field(default_factory=set)

    def open(self, name: str) -> Index:
        if name not in self.by_name and len(self.by_name) >= self.allowance:
            raise Refusal(400, "Too many indices, please remove unused indices before pushing more data.")
        return self.by_name.setdefault(name, Index())

    def answer(self, method: str, path: list[str], query: dict[str, str], body: Any) -> Json:
        match method, path:
            case "GET", ["indexes"]:
                size, names = int(query.get("hitsPerPage", 100)), sorted(self.by_name)
                shown = names[int(query.get("page", 0)) * size :][:size]
                return {"items": [{"name": name} for name in shown], "nbPages": -(-len(names) // size)}
            case "GET", ["indexes", name, "settings"]:
                return {"hitsPerPage": 20} | self._existing(name).settings
            case "PUT", ["indexes", name, "settings"]:
                self.open(name).settings |= body
            case "DELETE", ["indexes", name]:
                self.by_name.pop(name, None)
            case "POST", ["indexes", name, "batch"]:
                records = [request["body"] for request in body["requests"]]
                if any(len(json.dumps(each, separators=(",", ":"))) > MAX_RECORD_BYTES for each in records):
                    raise Refusal(400, "Record is too big.")
                self.open(name).records |= {record["objectID"]: record for record in records}
            case "POST", ["indexes", name, "synonyms", "batch"]:
                self.open(name).synonyms |= {each["objectID"]: each for each in body}
            case "DELETE", ["indexes", name, "synonyms", id]:
                self._existing(name).synonyms.pop(id, None)
            case "POST", ["indexes", name, "query"]:
                words, records = (
                    body.get("query", "").lower().split(),
                    list(self._existing(name).records.values()),
                )
                return {
                    "hits": [each for each in records if all(word in str(each).lower() for word in words)][
                        :20
                    ]
                }
            case "GET", ["indexes", _, "task", task]:
                was_pending = int(task) in self._pending
                self._pending.discard(int(task))
                return {"status": "notPublished" if was_pending else "published"}
            case "GET", ["keys"]:
                return {"keys": list(self.keys.values())}
            case "POST" | "PUT", ["keys", *given]:
                key = given[0] if given else secrets.token_hex(16)
                self.keys[key] = body | {"value": key, "createdAt": time.time_ns()}
                return {"key": key}
            case "DELETE", ["keys", key]:
                self.keys.pop(key, None)
            case _:
                raise Refusal(404, "Path not supported.")
        self._pending.add(number := secrets.randbits(40))
        return {"taskID": number}

    def _existing(self, name: str) -> Index:
        if name not in self.by_name:
            raise Refusal(404, "Index does not exist.")
        return self.by_name[name]
