"""Prints a table of seconds, with a row for each feature and interface, and a column for each site.

A site is URLS, or URLS/PER_SITEMAP. Needs the `dev` dependency group, and Chromium.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.features import agent, command_line, dashboard, handlers, http_api, library
from benchmarks.features.bench import ENVIRONMENT, Bench, in_seconds
from benchmarks.generated_site import served

INTERFACES = {
    "Command line": command_line.run,
    "Python": library.run,
    "HTTP": http_api.run,
    "Dashboard": dashboard.run,
    "MCP": agent.run,
    "Lambda": handlers.run,
}


def time_site(size: str, wanted: list[str]) -> dict[str, float]:
    urls, _, per_sitemap = size.partition("/")
    seconds: dict[str, float] = {}
    with served(latency=0) as site, tempfile.TemporaryDirectory() as folder:
        site.generate(int(urls), int(per_sitemap or 50_000), rich=False, seed=2)
        os.environ["CRAWLER_FACTORY_HOME"] = folder
        bench = Bench(site, Path(folder))
        for name, run in [
            ("Command line", command_line.prepare),
            *((name, INTERFACES[name]) for name in wanted),
        ]:
            run(bench)
            seconds |= {f"{name} | {feature}": taken for feature, taken in bench.seconds.items()}
            print(
                size, name, {what: round(taken, 3) for what, taken in bench.seconds.items()}, file=sys.stderr
            )
            bench.seconds.clear()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=["500", "1000000", "10000000"])
    parser.add_argument("--only", action="append", choices=INTERFACES)
    args = parser.parse_args()
    os.environ |= ENVIRONMENT
    columns = [time_site(size, args.only or list(INTERFACES)) for size in args.sites]
    print("| Interface | Feature |", " | ".join(args.sites), "|")
    print("|---|---|" + "--:|" * len(columns))
    for row in columns[0]:
        print(f"| {row} |", " | ".join(in_seconds(column[row]) for column in columns), "|")


if __name__ == "__main__":
    main()
