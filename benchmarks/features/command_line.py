"""Each command as a whole process."""

import json
import os
import subprocess
from functools import partial
from typing import Any

from benchmarks.features.bench import PRODUCT, RATE, Bench
from crawler_factory.algolia.account import VARIABLES
from crawler_factory.testing.stand_in.server import StandIn

_ANY_SIZE = ("--plan", "premium", "--schedule", "none")


def _call(*arguments: object, out: int = subprocess.DEVNULL, env: dict[str, str] | None = None) -> bytes:
    command = [*PRODUCT, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE, env=env)
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return done.stdout


def prepare(bench: Bench) -> None:
    """Makes the session that every interface works on. Its generated pages are of no sure type."""
    found: dict[str, Any] = {}
    discover = partial(_call, "discover", bench.site.origin, "--rate", RATE, "--json", out=subprocess.PIPE)
    bench.time("discover", lambda: found.update(json.loads(discover())), runs=1)
    bench.session, bench.category = found["session"], found["categories"][0]["key"]
    for category in found["categories"]:
        _call("review", bench.session, "approve", category["key"])
    bench.time("crawl 100 pages", partial(_call, "crawl", bench.session, "--limit", 100), runs=1)


def run(bench: Bench) -> None:
    session = bench.session
    once = {
        "map": ("map", bench.site.origin, "--sitemaps-only", "--rate", RATE),
        "urls": ("urls", session),
        "urls as JSON": ("urls", session, "--json"),
        "urls as CSV": ("urls", session, "--csv"),
        "report, the first time": ("report", session, "--json"),
        "rediscover": ("rediscover", session, "--json"),
    }
    for feature, arguments in once.items():
        bench.time(feature, partial(_call, *arguments), runs=1)
    thrice = {
        "sessions": ("sessions",),
        "blueprint": ("review", session, "--json"),
        "edit": ("review", session, "rename", bench.category, "Main"),
        "test an extractor": ("review", session, "test", bench.category),
        "search": ("search", session, "about"),
        "configs and checks": ("build", session, "--dry-run", "--json", *_ANY_SIZE),
        "report again": ("report", session, "--json"),
        "audit": ("audit",),
        "prune": ("prune", "--dry-run"),
    }
    for feature, arguments in thrice.items():
        bench.time(feature, partial(_call, *arguments))
    with StandIn([bench.site.origin]) as algolia:
        keys = zip(VARIABLES, [algolia.account.app_id, *algolia.account.revealed_keys()], strict=True)
        env = os.environ | dict(keys) | {"CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}
        bench.time("build", partial(_call, "build", session, "--yes", *_ANY_SIZE, env=env), runs=1)
        bench.time("crawlers", partial(_call, "crawlers", "list", env=env))
