"""Treats the command line badly, on loopback, and checks that its results stay the same.

python -m benchmarks.stress [TRIAL ...]
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.generated_site import Site, served
from benchmarks.map_speed import METER
from crawler_factory.core.settings import Settings
from crawler_factory.fetching.limiter import AT_ONCE
from crawler_factory.runtime.local.ports import TENANT, local_ports
from crawler_factory.storage.store import newest_first
from crawler_factory.testing.sample_shop.loopback import Answer

PRODUCT = (sys.executable, "-m", "crawler_factory")
MOST_SECONDS = 600
MOST_MB = 1024
"""For any one process."""
peaks: list[float] = []


def call(*arguments: object, exits: tuple[int, ...] = (0,)) -> bytes:
    command = [sys.executable, "-c", METER, *PRODUCT, *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=MOST_SECONDS)
    assert done.returncode in exits and b"Traceback" not in done.stderr, done.stderr.decode()
    peaks.append(int(done.stderr.split()[-1]) / 1024)
    assert peaks[-1] < MOST_MB, f"{arguments[0]} took {peaks[-1]:.0f} MB"
    return done.stdout


def discover(site: Site, exits: tuple[int, ...] = (0,)) -> Any:
    return json.loads(call("discover", site.origin, "--json", "--rate", 1000, exits=exits))


def gist(found: Any) -> object:
    return found["url_count"], [
        (each["name"], each["url_count"], each["patterns"]) for each in found["categories"]
    ]


def killed_when(is_time: Callable[[], bool], *arguments: object) -> None:
    nowhere = subprocess.DEVNULL
    command = [*PRODUCT, *map(str, arguments)]
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, process_group=0) as process:
        while not is_time():
            assert process.poll() is None, "It ended before it could be killed."
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)


def twenty_at_once(site: Site) -> None:
    site.generate(20_000, 2000, rich=False, seed=3)
    alone, plain, room = gist(discover(site)), site.answer, threading.Semaphore(AT_ONCE)
    crowded: list[str] = []

    def answer(path: str) -> Answer:
        if not room.acquire(blocking=False):
            crowded.append(path)
            return plain(path)
        time.sleep(0.02)
        room.release()
        return plain(path)

    site.answer = answer
    with ThreadPoolExecutor(20) as pool:
        assert [gist(found) for found in pool.map(discover, [site] * 20)] == [alone] * 20
    assert not crowded, f"{len(crowded)} requests came while {AT_ONCE} were open."


def kills(site: Site) -> None:
    """One session is killed in each stage, and its crawl three times."""
    site.generate(600_000, 20_000, rich=False, seed=4)
    site.latency, table = 0.03, local_ports(Settings.from_environment()).table
    first = discover(site)
    command: tuple[object, ...] = ("discover", site.origin, "--rate", 1000)
    for stage in ("probe", "sitemaps", "survey", "merge", "sample", "read", "learn"):
        seen: list[float] = []

        def is_well_into(stage: str = stage, seen: list[float] = seen) -> bool:
            latest = newest_first(table, TENANT)[0]
            seen += [time.monotonic()] * (latest.id != first["session"] and latest.stage == stage)
            return bool(seen) and time.monotonic() - seen[0] > (0.02 if stage == "probe" else 0.15)

        killed_when(is_well_into, *command)
        command = ("resume", newest_first(table, TENANT)[0].id)
    again = json.loads(call(*command, "--json"))
    assert gist(again) == gist(first)
    crawl = ("crawl", again["session"], "--limit", 600, "--json")
    for _ in range(3):
        until = time.monotonic() + 1.2
        killed_when(lambda until=until: time.monotonic() > until, *crawl)
    assert call(*crawl) == call("crawl", first["session"], *crawl[2:])


def flaky(site: Site) -> None:
    """One request in seven fails, drops its connection or is cut short."""
    site.generate(50_000, 1000, rich=False, seed=5)
    steady, plain, luck = discover(site), site.answer, random.Random(5)

    def answer(path: str) -> Answer:
        status, kind, body = plain(path)
        match luck.randrange(28):
            case 0:
                raise ConnectionResetError
            case 1 | 2:
                return luck.choice([429, 500, 502, 503]), "text/html", b"Try later"
            case 3 if path.endswith(".gz"):
                return status, kind, body[: len(body) // 2]
        return status, kind, body

    site.answer = answer
    found = discover(site, exits=(0, 3))
    for _ in range(3):
        found = json.loads(call("resume", found["session"], "--json", exits=(0, 3)))
    assert found["url_count"] == steady["url_count"]
    assert {each["name"] for each in found["categories"]} == {each["name"] for each in steady["categories"]}


def slow(site: Site) -> None:
    """Every answer takes three seconds."""
    site.generate(20_000, 2000, rich=False, seed=6)
    quick = gist(discover(site))
    site.latency = 3
    assert gist(discover(site)) == quick


def huge(site: Site) -> None:
    """Sitemaps of ten times the protocol's 50,000 entries, and pages of ten times the usual 150 KB."""
    site.generate(1_000_000, 500_000, rich=True, seed=7)
    plain = site.answer

    def answer(path: str) -> Answer:
        status, kind, body = plain(path)
        more = (
            f"<div><h2>Part {n}</h2><p>{f'Words on <b>{path}</b>, {n}. ' * 6}</p></div>" for n in range(9999)
        )
        filler = "".join(more)[:1_500_000].encode() if kind == "text/html" else b""
        return status, kind, body.replace(b"</main>", filler + b"</main>") if filler else body

    site.answer = answer
    found = discover(site)
    assert found["url_count"] >= site.distinct
    assert call("crawl", found["session"], "--limit", 60, "--json")
    call("report", found["session"], "--json")


def many_templates(site: Site) -> None:
    """Two hundred sections, each with markup of its own."""
    paths = [
        f"/{a}{b}/{c}/story-{n}"
        for a in "bcdfghjklm"
        for b in "aeiou"
        for c in ("wa", "xe", "yo", "zu")
        for n in range(60)
    ]
    site.files["/sitemap.xml"] = "\n".join(site.origin + path for path in paths).encode()
    for path in paths:
        name = path.rpartition("/")[0].replace("/", "x")
        boxes = "".join(
            f'<div class="{name}-{letter}"><p>{f"A word on {path}. " * 9}</p></div>' for letter in "abcdefgh"
        )
        site.pages[path] = f'<title>{path}</title><body class="{name}"><h1>{path}</h1>{boxes}'.encode()
    found = discover(site)
    assert sum(each["url_count"] for each in found["categories"]) >= len(paths)
    call("build", found["session"], "--dry-run", "--json", exits=(0, 1))
    print("  groups:", sum(len(each["groups"]) for each in found["categories"]))


TRIALS = {trial.__name__: trial for trial in (twenty_at_once, kills, flaky, slow, huge, many_templates)}


PROGRAMS = {
    "full_disk": ["unshare", "-rm", sys.executable, "-m", "benchmarks.full_disk"],
    "two_at_once": [sys.executable, "-m", "benchmarks.two_at_once"],
}
"""Trials that set up a shop of their own."""


def main() -> None:
    for name in sys.argv[1:] or [*TRIALS, *PROGRAMS]:
        if name in PROGRAMS:
            subprocess.run(PROGRAMS[name], check=True)
            continue
        with served(latency=0) as site, tempfile.TemporaryDirectory() as home:
            os.environ["CRAWLER_FACTORY_HOME"], start = home, time.monotonic()
            peaks.clear()
            TRIALS[name](site)
            print(
                f"{name}: passed in {time.monotonic() - start:.0f} s, at most {max(peaks):.0f} MB a process"
            )


if __name__ == "__main__":
    main()
