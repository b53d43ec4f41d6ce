"""Prints two tables: of the features that read a whole crawl, and of those that need not.

Needs the `dev` dependency group, Chromium and Linux.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.features.bench import ENVIRONMENT, Bench, with_an_account
from benchmarks.features.command_line import call, make_session
from benchmarks.features.whole_crawl import command_line, handlers, readers, routes, tables
from benchmarks.features.whole_crawl.pages import Pages, add_a_notice
from benchmarks.features.whole_crawl.queries import Queries
from benchmarks.generated_site import served

CRAWLING = {"Command line": command_line.run, "HTTP": routes.run, "Lambda": handlers.run}
"""Each starts from its own copy of the discovered session, and an empty account."""
READING = {"MCP": readers.run_agent, "Dashboard": readers.run_dashboard}
"""These read what the last of those has left."""
INTERFACES = CRAWLING | READING


def time_site(size: int, wanted: list[str]) -> dict[str, Bench]:
    benches: dict[str, Bench] = {}
    with served(latency=0) as site, tempfile.TemporaryDirectory() as folder:
        pages, discovered = Pages(size), Bench(site, Path(folder, "discovered"))
        pages.publish(site)
        os.environ["CRAWLER_FACTORY_HOME"] = str(discovered.folder)
        make_session(discovered)
        add_a_notice(site)
        if not CRAWLING.keys() & wanted:
            call("check", discovered.session)
        for name in wanted:
            bench = benches[name] = Bench(site, Path(folder, name), discovered.session)
            if name in CRAWLING:
                os.environ["CRAWLER_FACTORY_HOME"] = str(bench.folder / "home")
                shutil.copytree(discovered.folder, bench.folder / "home")
            with with_an_account(site):
                INTERFACES[name](bench, Queries.of(pages))
            print(size, name, {what: round(each, 3) for what, each in bench.seconds.items()}, file=sys.stderr)
    return benches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=int, default=[100, 400, 4000], help="100 or more")
    parser.add_argument("--only", action="append", choices=INTERFACES)
    args = parser.parse_args()
    os.environ |= ENVIRONMENT
    wanted = [name for name in INTERFACES if not args.only or name in args.only]
    results = {size: time_site(size, wanted) for size in args.pages}
    print(*tables.long_work(results), "", *tables.quick_work(results), sep="\n")


if __name__ == "__main__":
    main()
