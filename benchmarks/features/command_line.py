"""Each command as a whole process."""

import json
import subprocess
from functools import partial
from typing import Any

from benchmarks.features.bench import PRODUCT, RATE, Bench, with_an_account
from crawler_factory.interfaces.cli.exits import Exit

ANY_SIZE = ("--plan", "premium", "--schedule", "none")


def call(*arguments: object, out: int = subprocess.DEVNULL) -> bytes:
    command = [*PRODUCT, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE)
    has_findings = arguments[0] == "check" and done.returncode == Exit.INCOMPLETE
    if done.returncode and not has_findings:
        raise SystemExit(done.stderr.decode())
    return done.stdout


def prepare(bench: Bench) -> None:
    make_session(bench)
    bench.time("crawl 100 pages", partial(call, "crawl", bench.session, "--limit", 100), runs=1)


def make_session(bench: Bench) -> None:
    """The one that every interface works on. Generated pages may be of no sure type, so all are approved."""
    found: dict[str, Any] = {}
    discover = partial(call, "discover", bench.site.origin, "--rate", RATE, "--json", out=subprocess.PIPE)
    bench.time("discover", lambda: found.update(json.loads(discover())), runs=1)
    bench.session, bench.category = found["session"], found["categories"][0]["key"]
    for category in found["categories"]:
        call("review", bench.session, "approve", category["key"])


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
        bench.time(feature, partial(call, *arguments), runs=1)
    thrice = {
        "sessions": ("sessions",),
        "blueprint": ("review", session, "--json"),
        "edit": ("review", session, "rename", bench.category, "Main"),
        "test an extractor": ("review", session, "test", bench.category),
        "search": ("search", session, "about"),
        "configs and checks": ("build", session, "--dry-run", "--json", *ANY_SIZE),
        "report again": ("report", session, "--json"),
        "audit": ("audit",),
        "prune": ("prune", "--dry-run"),
    }
    for feature, arguments in thrice.items():
        bench.time(feature, partial(call, *arguments))
    with with_an_account(bench.site):
        bench.time("build", partial(call, "build", session, "--yes", *ANY_SIZE), runs=1)
        bench.time("crawlers", partial(call, "crawlers", "list"))
