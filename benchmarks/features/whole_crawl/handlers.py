"""The Lambda handlers, in a process of their own. Its memory includes moto's."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from unittest import mock

from benchmarks.features.bench import Bench
from benchmarks.features.handlers import Invocations, as_on_aws, call_api
from benchmarks.features.whole_crawl.queries import Queries
from benchmarks.features.whole_crawl.routes import time_routes
from benchmarks.generated_site import Site
from crawler_factory.job import Job


class _AtOnce:
    """A launcher that does the state machines' work before it returns."""

    def __init__(self) -> None:
        self.invocations = Invocations()

    def crawl(self, job: Job) -> None:
        self.invocations.execute(job, "crawl", "classify")

    def operate(self, job: Job, operation: str) -> None:
        self.invocations.invoke("build", job.store.ref.model_dump() | {"operation": operation})

    def is_at_work(self, job: Job, operation: str | None = None) -> bool:
        return True


def run(bench: Bench, queries: Queries) -> None:
    without_pages = replace(bench, site=Site(bench.site.origin, latency=0), runs_the_product=True)
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        timed = process.submit(_time_handlers, without_pages, queries).result()
    bench.seconds, bench.megabytes = timed.seconds, timed.megabytes


def _time_handlers(bench: Bench, queries: Queries) -> Bench:
    launcher = _AtOnce()
    with (
        as_on_aws(),
        mock.patch("functions.api.handler.ExecutionLauncher", lambda: launcher),
        mock.patch("tempfile.tempdir", str(bench.folder)),  # The build function keeps its cache there.
    ):
        time_routes(bench, queries, call_api)
    bench.seconds["the longest invocation"] = launcher.invocations.longest
    bench.megabytes["the longest invocation"] = max(bench.megabytes.values())
    return bench
