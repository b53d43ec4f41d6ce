"""The MCP server and the dashboard, on a session that has been crawled and checked."""

import shutil
from functools import partial

from benchmarks.features import agent, dashboard
from benchmarks.features.bench import Bench
from benchmarks.features.whole_crawl.queries import Queries
from crawler_factory.core.settings import Settings


def run_agent(bench: Bench, queries: Queries) -> None:
    shutil.rmtree(Settings.from_environment().cache)
    with agent.calling(bench) as call:
        bench.time_with_memory("the first search", partial(call, "search_records", query=queries.title))
        for feature, query in queries.by_feature().items():
            bench.time(feature, partial(call, "search_records", query=query))
        bench.time("the latest check", partial(call, "read_check"))


def run_dashboard(bench: Bench, queries: Queries) -> None:
    with dashboard.opened() as screen:

        def load(page: str, text: str) -> None:
            screen.load(f"site={bench.session}&page={page}", text)

        def search(query: str) -> None:
            load("search", "Search the records")
            screen.page.get_by_label("Search the records").fill(query)
            screen.page.wait_for_function("() => document.querySelector('mark')")

        bench.time("the latest crawl", partial(load, "crawls", "Export"))
        bench.time("the latest check", partial(load, "check", "The right page came first"))
        bench.time("the site's overview", partial(load, "overview", "Pages in the search"))
        for feature, query in queries.by_feature().items():
            bench.time(feature, partial(search, query))
