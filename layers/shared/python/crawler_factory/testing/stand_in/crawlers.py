"""The Crawler API, with the service's known oddities. What is not known of it is read the less kind way."""

import threading
import time
import uuid
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import httpx
from pydantic import ValidationError

from crawler_factory.algolia import CRAWLER_ACL, Answer, SimulatedCrawl, is_crawler_id
from crawler_factory.testing.stand_in.contract import Config, Refusal
from crawler_factory.testing.stand_in.indices import Indices
from crawler_factory.urls import host_of, origin_of

Json = dict[str, Any]


def _now() -> str:
    return datetime.now(UTC).isoformat()


def _checked(config: Json) -> Config:
    try:
        return Config.model_validate(config)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(400, f"Invalid config at {'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _page(items: list[Json], query: dict[str, str]) -> Json:
    page, size = int(query.get("page", 1)), int(query.get("itemsPerPage", 20))
    if not (1 <= page <= 100 and 1 <= size <= 100):
        raise Refusal(400, "Invalid paging.")
    return {
        "items": items[(page - 1) * size :][:size],
        "page": page,
        "itemsPerPage": size,
        "total": len(items),
    }


@dataclass
class Crawler:
    name: str
    config: Json
    state: Json = field(
        default_factory=lambda: {"running": True, "reindexing": False, "blocked": False, "createdAt": _now()}
    )
    crawl_task: str | None = None
    stats: list[Json] = field(default_factory=list)
    runs: list[Json] = field(default_factory=list)
    unpaused: threading.Event = field(default_factory=threading.Event)


class Crawlers:
    def __init__(self, indices: Indices, origins: list[str]) -> None:
        """It fetches from `origins` and nowhere else. Their domains start out verified."""
        self.by_id: dict[str, Crawler] = {}
        self.domains = {host_of(origin): True for origin in origins}
        self.may_finish = threading.Event()
        """Clear it to keep crawls running."""
        self.may_finish.set()
        self._indices, self._origins, self._pending = indices, origins, set[str]()
        self._http = httpx.Client(headers={"User-Agent": "Algolia Crawler/stand-in"}, trust_env=False)

    def answer(self, method: str, path: list[str], query: dict[str, str], body: Json) -> Json:
        match method, path:
            case "GET", ["domains"]:
                return _page([{"domain": name, "validated": ok} for name, ok in self.domains.items()], query)
            case "GET", ["crawlers"]:
                items = [{"id": id, "name": each.name} for id, each in self.by_id.items()]
                if not (items := [item for item in items if query.get("name", "") in item["name"]]):
                    raise Refusal(404, "No crawler matches.")
                return _page(items, query)
            case "POST", ["crawlers"]:
                config = _checked(body["config"])
                hosts = {host_of(url) for url in config.start_urls}
                if unverified := [host for host in hosts if not self.domains.get(host)]:
                    raise Refusal(400, f"The domain {unverified[0]} is not verified.")
                if len(body["name"]) > 64:
                    raise Refusal(400, "The name is too long.")
                key = config.api_key or self._indices.add_key(
                    {"acl": CRAWLER_ACL, "description": "Crawler key"}
                )
                self.by_id[id := str(uuid.uuid4())] = Crawler(body["name"], body["config"] | {"apiKey": key})
                return {"id": id}
            case _, ["crawlers", id, *rest] if id in self.by_id:
                return self._about_one(method, id, rest, query, body)
            case _, ["crawlers", id, *_]:
                raise Refusal(403, "Forbidden.") if is_crawler_id(id) else Refusal(400, "malformed_id")
        raise Refusal(404, "Path not supported.")

    def _about_one(self, method: str, id: str, path: list[str], query: dict[str, str], body: Json) -> Json:
        crawler = self.by_id[id]
        match method, path:
            case "GET", []:
                return {
                    "name": crawler.name,
                    **crawler.state,
                    **({"config": crawler.config} if "withConfig" in query else {}),
                }
            case "PATCH", [] | ["config"]:
                config = crawler.config | body if path else body.get("config", crawler.config)
                _checked(config)
                crawler.config, crawler.name = (
                    config,
                    crawler.name if path else body.get("name", crawler.name),
                )
            case "DELETE", []:
                del self.by_id[id]
            case "POST", ["pause"]:
                crawler.state["running"] = False
                crawler.unpaused.clear()
            case "POST", ["run" | "reindex" as verb]:
                crawler.state["running"] = True
                crawler.unpaused.set()
                if verb == "reindex" and not (crawler.state["reindexing"] or crawler.state["blocked"]):
                    crawler.state |= {"reindexing": True, "lastReindexStartedAt": _now()}
                    threading.Thread(target=self._crawl, args=(crawler,), daemon=True).start()
                    crawler.crawl_task = str(uuid.uuid4())
                    return {"taskId": crawler.crawl_task}
            case "POST", ["test"]:
                return self._test(crawler, body["url"])
            case "GET", ["stats", "urls"]:
                return {"count": len(crawler.stats), "data": crawler.stats}
            case "GET", ["crawl_runs"]:
                return {
                    "logs": crawler.runs[::-1][: int(query.get("limit", 10))],
                    "meta": {"total": len(crawler.runs)},
                }
            case "GET", [run, "download"] if any(each["id"] == run for each in crawler.runs):
                return {
                    "file": "\n".join(
                        f"{row['count']} {row['status']} {row['reason']}" for row in crawler.stats
                    )
                }
            case "GET", ["tasks", task]:
                was_pending = task in self._pending or (
                    task == crawler.crawl_task and crawler.state["reindexing"]
                )
                self._pending.discard(task)
                return {"pending": was_pending}
            case "POST", ["tasks", _, "cancel"]:
                crawler.state |= {"blocked": False, "blockingError": None}
            case _:
                raise Refusal(404, "Path not supported.")
        self._pending.add(task := str(uuid.uuid4()))
        return {"taskId": task}

    def _new_crawl(self, crawler: Crawler) -> SimulatedCrawl:
        return SimulatedCrawl(crawler.config, self._get)

    def _get(self, url: str) -> Answer | None:
        if origin_of(url) not in self._origins or not self.domains.get(host_of(url)):
            return None
        try:
            reply = self._http.get(url)
        except httpx.HTTPError:
            return None
        return Answer(reply.status_code, reply.headers, reply.content)

    def _test(self, crawler: Crawler, url: str) -> Json:
        outcome = self._new_crawl(crawler).visit(url)
        error = {} if outcome.status == "DONE" else {"code": outcome.reason, "message": outcome.reason}
        records = [{"indexName": name, "records": records} for name, records in outcome.records.items()]
        return {
            "startDate": _now(),
            "endDate": _now(),
            "logs": [],
            "records": records,
            "links": outcome.links,
            "error": error,
        }

    def _crawl(self, crawler: Crawler) -> None:
        crawl, records = self._new_crawl(crawler), defaultdict[str, list[Json]](list)
        for _, visited in crawl.run():
            for index, own in visited.records.items():
                records[index] += own
        self._indices.crawled_urls += crawl.outcomes.total()
        self.may_finish.wait()
        crawler.unpaused.wait()
        crawler.stats = [
            {"status": status, "reason": why, "count": count}
            for (status, why), count in crawl.outcomes.items()
        ]
        totals = {
            f"urls{name.title()}": sum(row["count"] for row in crawler.stats if row["status"] == name)
            for name in ("DONE", "SKIPPED", "FAILED")
        }
        started = crawler.state["lastReindexStartedAt"]
        crawler.runs.append(
            {"id": str(uuid.uuid4()), "crawlStartedAt": started, "crawlCompletedAt": _now(), **totals}
        )
        try:
            self._publish(_checked(crawler.config), records)
        except Refusal as refusal:
            crawler.state |= {
                "blocked": True,
                "blockingError": refusal.args[1],
                "blockingTaskId": str(uuid.uuid4()),
            }
        crawler.state |= {"reindexing": False, "lastReindexEndedAt": _now()}

    def _publish(self, config: Config, records: dict[str, list[Json]]) -> None:
        """Through a temporary index, which counts against the plan and must be within the key's reach."""
        may_lose = config.safety_checks.get("beforeIndexPublishing", {}).get("maxLostRecordsPercentage", 10)
        for name in {config.index_prefix + action.index_name for action in config.actions}:
            if not all(
                self._indices.allows(config.api_key, acl, each)
                for acl in CRAWLER_ACL
                for each in (name, f"{name}.tmp")
            ):
                raise Refusal(403, "The crawler's API key is missing, or may not write to its index.")
            index = self._indices.open(name)
            if len(records[name]) < len(index.records) * (1 - may_lose / 100):
                raise Refusal(409, "Too many missing records.")
            self._indices.must_have_room(len(records[name]))
            index.replace({record["objectID"]: record for record in records[name]})
            while not index.is_indexed():
                time.sleep(0.05)
