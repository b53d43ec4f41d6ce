"""One site, its session, and the times taken on it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from unittest import mock

from benchmarks.features.memory import largest_process
from benchmarks.generated_site import Site
from crawler_factory.algolia.account import VARIABLES
from crawler_factory.testing.stand_in.server import StandIn

PRODUCT = (sys.executable, "-m", "crawler_factory")
RATE = 1000
ENVIRONMENT = {
    "CRAWLER_FACTORY_ALLOW_NETWORKS": "127.0.0.1/32",
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass
class Bench:
    site: Site
    folder: Path
    session: str = ""
    category: str = ""
    """The largest one's key."""
    seconds: dict[str, float] = field(default_factory=dict)
    megabytes: dict[str, float] = field(default_factory=dict)
    runs_the_product: bool = False
    """Whether this process does, so that its own memory counts."""

    def time(self, feature: str, work: Callable[[], object], runs: int = 3) -> None:
        taken = []
        for _ in range(runs):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
        self.seconds[feature] = median(taken)

    def time_with_memory(self, feature: str, work: Callable[[], object]) -> None:
        with largest_process(counts_this_one=self.runs_the_product) as peak:
            self.time(feature, work, runs=1)
        self.megabytes[feature] = peak.megabytes


def in_seconds(taken: float) -> str:
    return f"{taken:.{3 if taken < 0.1 else 2 if taken < 10 else 0}f}"


@contextmanager
def with_an_account(site: Site) -> Iterator[None]:
    """An empty one, at the stand-in for Algolia."""
    with StandIn([site.origin]) as algolia:
        keys = zip(VARIABLES, [algolia.account.app_id, *algolia.account.revealed_keys()], strict=True)
        with mock.patch.dict(os.environ, dict(keys) | {"CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}):
            yield


@contextmanager
def serving() -> Iterator[str]:
    """Yields the origin of `crawler-factory serve`."""
    command = [*PRODUCT, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                found[0] for line in server.stderr or () if (found := re.search(r"http://[\d.:]+", line))
            )
        finally:
            server.terminate()
