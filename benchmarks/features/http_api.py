"""The API, as `serve` serves it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx

from benchmarks.features.bench import RATE, Bench, serving

Call = Callable[..., Any]
"""Takes a method, a path under /api and perhaps a body, and gives the answer's JSON, or a file's headers."""


@contextmanager
def calling() -> Iterator[Call]:
    with serving() as origin, httpx.Client(base_url=f"{origin}/api", trust_env=False, timeout=600) as api:

        def call(method: str, path: str, body: object = None) -> Any:
            reply = api.request(method, path, json=body).raise_for_status()
            return reply.json() if "json" in reply.headers["content-type"] else reply.headers

        yield call


def run(bench: Bench) -> None:
    with calling() as call:

        def discover() -> None:
            session = call("POST", "/sessions", {"url": bench.site.origin, "rate": RATE})["session"]
            while (status := call("GET", f"/sessions/{session}")["status"]) == "discovering":
                time.sleep(0.1)
            assert status == "ready", status

        bench.time("discover", discover, runs=1)
        time_routes(bench, call)


def time_routes(bench: Bench, call: Call) -> None:
    one = f"/sessions/{bench.session}"
    blueprint = call("GET", f"{one}/blueprint")
    rarest = min(blueprint["categories"], key=lambda category: category["url_count"])["key"]
    reads = {
        "sessions": "/sessions",
        "status": one,
        "blueprint": f"{one}/blueprint",
        "a page of URLs": f"{one}/urls",
        "a page of the rarest category": f"{one}/urls?category={rarest}",
        "failed shards": f"{one}/shards?state=failed",
        "search": f"{one}/search?q=about",
        "configs and checks": f"{one}/preview",
        "report again": f"{one}/report",
    }
    for feature, path in reads.items():
        bench.time(feature, partial(call, "GET", path))

    def edit(**fields: object) -> None:
        body = {"made_on": blueprint["version"], "edit": {"category": bench.category, **fields}}
        blueprint.update(call("POST", f"{one}/edits", body))

    bench.time("edit", partial(edit, kind="rename", name="Main"))
    bench.time("add a field", partial(edit, kind="field", name="lead", selector="main p"))
    bench.time("test an extractor", partial(edit, kind="test"))
