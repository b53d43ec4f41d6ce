"""The API's routes, behind `serve` or in the Lambda handlers."""

import time
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from benchmarks.features.bench import Bench
from benchmarks.features.http_api import Call, calling
from benchmarks.features.whole_crawl.queries import Queries
from crawler_factory.services.exporting import WRITERS

POLL_SECONDS = 0.1


def run(bench: Bench, queries: Queries) -> None:
    with calling() as call:
        time_routes(bench, queries, call)


def time_routes(bench: Bench, queries: Queries, call: Call) -> None:
    one = f"/sessions/{bench.session}"

    def operate(route: str, **body: object) -> None:
        operation = call("POST", f"{one}/{route}", body)
        while (operation := call("GET", f"{one}/operations/{operation['id']}"))["state"] == "running":
            time.sleep(POLL_SECONDS)
        assert operation["state"] == "done", operation

    def export(kind: str) -> None:
        parts = int(call("GET", f"{one}/export?format={kind}")["X-Parts"])
        for part in range(2, parts + 1):
            call("GET", f"{one}/export?format={kind}&part={part}")

    def check_and_fix() -> None:
        """As the dashboard does it."""
        operate("checks", kind="check", fix=True)
        assert call("GET", f"{one}/check")["mends"], "the notice is there to be mended"
        crawl()
        operate("checks", kind="check")

    crawl = partial(operate, "crawls", kind="crawl", limit=None)
    push = partial(operate, "pushes", kind="push", crawl=2, plan="premium")
    once: dict[str, Callable[[], object]] = {
        "crawl": crawl,
        "crawl again": crawl,
        "the first search": partial(call, "GET", f"{one}/search?q={quote(queries.title)}"),
        "check": partial(operate, "checks", kind="check"),
        **{f"export as {kind}": partial(export, kind) for kind in WRITERS},
        "push": push,
        "push, with nothing changed": push,
        "a push's plan": partial(call, "POST", f"{one}/push-plan", {"plan": "premium"}),
    }
    for feature, work in once.items():
        bench.time_with_memory(feature, work)
    reads = {
        **{
            feature: f"search?facets=true&q={quote(query)}" for feature, query in queries.by_feature().items()
        },
        "review export": "files?kind=site",
        "the latest crawl": "crawl",
        "the latest check": "check",
        "the site's overview": "overview",
        "one part of an export": "export?format=markdown&part=2",
        "one part of an export of changes": "export?format=markdown&part=2&since=1",
    }
    for feature, path in reads.items():
        bench.time(feature, partial(call, "GET", f"{one}/{path}"))
    bench.time_with_memory("check --fix", check_and_fix)
