"""Runs the steps in order on one machine, from wherever a session has got to."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Protocol

from crawler_factory import lifecycle
from crawler_factory.deadline import NEVER
from crawler_factory.errors import CrawlerFactoryError, StorageError
from crawler_factory.fetching.limiter import AT_ONCE
from crawler_factory.job import Job
from crawler_factory.local.turns import POLL_SECONDS, turn
from crawler_factory.local.workers import Workers
from crawler_factory.merge.steps import finish_merge, merge_partition, plan_merge
from crawler_factory.probe.first_touch import confirm_unattended, probe
from crawler_factory.walk.rendering import needs_browser
from crawler_factory.walk.shards import WALK_STAGES, Walked, next_wave, walk_shard
from crawler_factory.webhooks import announce_blueprint

BROWSERS = 2
"""Each worker that needs a Chromium starts its own."""
CORES = os.cpu_count() or 1


class Bar(Protocol):
    def __call__(self, done: int, total: int, detail: str = "") -> None: ...


class Watcher(Protocol):
    """Whoever started the job."""

    def progress(self, what: str) -> AbstractContextManager[Bar]: ...

    def decide(self, job: Job) -> None:
        """Answer the pre-flight report, by confirming or cancelling the session."""


class Unattended:
    """For work that the API started. It is watched through the session's own record."""

    def progress(self, what: str) -> AbstractContextManager[Bar]:
        return nullcontext(lambda done, total, detail="": None)

    def decide(self, job: Job) -> None:
        confirm_unattended(job, NEVER)


class _Cancelled(Exception):
    pass


def run(job: Job, watcher: Watcher, *, resume: bool = True) -> None:
    """Returns once the session is done, paused, waiting or cancelled."""
    with turn(job, lambda: watcher.progress("Waiting for another process that is working on this session")):
        if resume:
            lifecycle.resume(job)
        try:
            if job.session.status == "discovering":
                _run_stages(job, watcher)
            announce_blueprint(job)
        except _Cancelled:
            job.session = job.store.session()
        except BrokenExecutor:
            raise CrawlerFactoryError("A worker process was killed, perhaps for want of memory.") from None
        except StorageError:
            raise
        except CrawlerFactoryError as error:
            job.update(status="failed", error=str(error))
            raise


@contextmanager
def _stage(job: Job, watcher: Watcher, what: str) -> Iterator[Bar]:
    """Its progress bar, which also looks out for a cancellation each time that it moves."""

    def go_on_unless_cancelled() -> None:
        if job.store.session().status == "cancelled":
            raise _Cancelled

    def move(done: int, total: int, detail: str = "") -> None:
        go_on_unless_cancelled()
        bar(done, total, detail)

    go_on_unless_cancelled()
    with watcher.progress(what) as bar:
        yield move


def _run_stages(job: Job, watcher: Watcher) -> None:
    if job.session.stage == "probe":
        with _stage(job, watcher, "First touch"):
            probe(job, NEVER)
    if job.session.stage == "confirm":
        watcher.decide(job)
    if job.session.stage in (*WALK_STAGES, "merge"):
        with Workers(job, BROWSERS if needs_browser(job) else AT_ONCE) as workers:
            with _stage(job, watcher, "Walking") as bar:
                _walk(job, workers, bar)
            with _stage(job, watcher, "Merging") as bar:
                _each(plan_merge(job), lambda index: workers.submit(merge_partition, index), CORES, bar)
        finish_merge(job)
    if job.session.stage in ("classify", "learn"):
        _classify_and_learn(job, watcher)


def _walk(job: Job, workers: Workers, bar: Bar) -> None:
    done = urls = 0
    while job.session.stage in WALK_STAGES:
        due = deque(next_wave(job, NEVER))
        running: set[Future[Walked]] = set()
        worked = not due
        while due or running:
            while due and len(running) < 2 * AT_ONCE:
                running.add(workers.submit(walk_shard, due.popleft(), NEVER))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for walked in (future.result() for future in finished):
                due.extend(walked.found)
                done, urls, worked = done + 1, urls + walked.urls, worked or walked.finished
            what = "pages read" if job.session.stage == "links" else "URLs"
            bar(done, done + len(due) + len(running), f"{urls:,} {what}")
        if not worked:  # Another worker has what is left.
            time.sleep(POLL_SECONDS)


def _classify_and_learn(job: Job, watcher: Watcher) -> None:
    # Imported here, so that `map` does not load the classifier.
    from crawler_factory.classify.judging import classify_section
    from crawler_factory.classify.learning import learn_group, plan_groups
    from crawler_factory.classify.sections import plan_sections
    from crawler_factory.review.discovered import write_blueprint

    threads = ThreadPoolExecutor(AT_ONCE)
    try:
        with _stage(job, watcher, "Classifying") as bar:
            _each(
                plan_sections(job), lambda index: threads.submit(classify_section, job, index, NEVER), 4, bar
            )
        with _stage(job, watcher, "Learning extractors") as bar:
            _each(plan_groups(job), lambda index: threads.submit(learn_group, job, index), CORES, bar)
            write_blueprint(job)
    finally:
        threads.shutdown(wait=False)


def _each(count: int, start: Callable[[int], Future[Any]], at_once: int, bar: Bar) -> None:
    due, done = deque(range(count)), 0
    running: set[Future[Any]] = set()
    while due or running:
        while due and len(running) < at_once:
            running.add(start(due.popleft()))
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        for future in finished:
            future.result()
            done += 1
        bar(done, count)
