"""Times `map --sitemaps-only` beside Scrapy's SitemapSpider, and `discover` beside `map`.

Each runs as a whole process, in turn, against one loopback server. Scrapy only counts the entries.
    python -m benchmarks.map_speed --peer-python PYTHON_WITH_SCRAPY
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.generated_site import served

SCRAPY = """
import sys
from scrapy.crawler import CrawlerProcess
from scrapy.spiders import SitemapSpider

class Count(SitemapSpider):
    name, sitemap_urls, found = "count", [sys.argv[1] + "/robots.txt"], 0

    def sitemap_filter(self, entries):
        if entries.type == "sitemapindex":
            yield from entries
        else:
            Count.found += sum(1 for _ in entries)

off = dict.fromkeys(["COOKIES_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"], False)
process = CrawlerProcess(off | {"LOG_LEVEL": "ERROR"})
process.crawl(Count)
process.start()
print(Count.found)
"""
# A small go-between, since a child's peak memory starts at its parent's, and ours holds the whole site.
METER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(code)
"""


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    lines: int
    first_line: bytes


def measure(*command: str) -> Run:
    with tempfile.TemporaryDirectory() as home, Path(home, "out").open("w+b") as out:
        env, start = os.environ | {"CRAWLER_FACTORY_HOME": home}, time.perf_counter()
        run = subprocess.run(
            [sys.executable, "-c", METER, *command], stdout=out, stderr=subprocess.PIPE, env=env
        )
        seconds = time.perf_counter() - start
        if run.returncode:
            raise SystemExit(run.stderr.decode())
        out.seek(0)
        first = out.readline()
        return Run(seconds, int(run.stderr.split()[-1]) / 1024, 1 + sum(1 for _ in out), first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer-python", help="a Python that has scrapy")
    parser.add_argument("--discover", action="store_true", help="time `discover` too")
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--per-file", type=int, default=50_000)
    parser.add_argument("--rich", action="store_true", help="add hreflang alternates and images")
    parser.add_argument("--latency", type=float, default=0, help="seconds added to each answer")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    product = (sys.executable, "-m", "crawler_factory")
    figures: dict[str, list[float]] = defaultdict(list)
    with served(args.latency) as site:
        site.generate(args.urls, args.per_file, rich=args.rich, seed=args.seed)
        for _ in range(args.runs):
            ours = measure(*product, "map", site.origin, "--sitemaps-only", "--rate", "1000")
            if ours.lines != site.distinct:
                raise SystemExit(f"Listed {ours.lines:,} URLs, not {site.distinct:,}.")
            figures["map_seconds"].append(ours.seconds)
            figures["peak_mb"].append(ours.peak_mb)
            if args.peer_python:
                peer = measure(args.peer_python, "-c", SCRAPY, site.origin)
                if int(peer.first_line) != args.urls:
                    raise SystemExit(f"Scrapy counted {int(peer.first_line):,} entries, not {args.urls:,}.")
                figures["times_scrapy"].append(peer.seconds / ours.seconds)
            if args.discover:
                whole = measure(*product, "discover", site.origin, "--yes", "--json", "--rate", "1000")
                figures["discover_over_map"].append(whole.seconds / ours.seconds)
                figures["discover_peak_mb"].append(whole.peak_mb)
    print(f"urls={site.distinct}", *(f"{name}={median(values):.2f}" for name, values in figures.items()))


if __name__ == "__main__":
    main()
