"""Runs the table of stages on one machine, from wherever a session has got to."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Protocol

from crawler_factory.core.deadline import NEVER
from crawler_factory.core.errors import CrawlerFactoryError, StorageError
from crawler_factory.core.session import DONE
from crawler_factory.core.task import TaskResult
from crawler_factory.fetching import AT_ONCE
from crawler_factory.job import POLL_SECONDS, Job
from crawler_factory.pipeline import DISCOVERY, Batch, Queue, Single, Stage, Track
from crawler_factory.runtime.local.workers import CORES, Pool, Pools
from crawler_factory.services import sessions

WAITING = "Waiting for another process that is working on this session"


class Bar(Protocol):
    def __call__(self, done: int, total: int, detail: str = "") -> None: ...


class Watcher(Protocol):
    """Whoever started the job."""

    def progress(self, what: str) -> AbstractContextManager[Bar]: ...

    def before(self, job: Job, stage: str) -> None:
        """A chance to speak to the person, who may answer the pre-flight report or cancel the session."""


class Unattended:
    """For work that the API started. It is watched through the session's own record."""

    def progress(self, what: str) -> AbstractContextManager[Bar]:
        return nullcontext(lambda done, total, detail="": None)

    def before(self, job: Job, stage: str) -> None:
        pass


class _Cancelled(Exception):
    pass


def run(job: Job, watcher: Watcher, *, resume: bool = True) -> None:
    """Returns once the session is done, paused, waiting or cancelled."""
    with DISCOVERY.lock(job).held(while_waiting=lambda: watcher.progress(WAITING)):
        job.session = job.store.session()
        if resume:
            sessions.resume(job)
        run_track(job, DISCOVERY, watcher)


def run_track(job: Job, track: Track, watcher: Watcher) -> None:
    """For whoever holds the track's lock."""
    try:
        _run_stages(job, track, watcher)
    except _Cancelled:
        job.session = job.store.session()
    except BrokenExecutor:
        raise CrawlerFactoryError("A worker process was killed, perhaps for want of memory.") from None
    except StorageError:
        raise
    except CrawlerFactoryError as error:
        track.fail(job, error.explanation)
        raise


def _run_stages(job: Job, track: Track, watcher: Watcher) -> None:
    with closing(Pools(job, track.stages)) as pools:
        while stage := track.due(job):
            watcher.before(job, stage.name)
            with _progress_of(stage, job, watcher, may_be_cancelled=track is DISCOVERY) as bar:
                is_finished = _run_stage(job, stage, pools, bar)
            if stage.name == DONE:
                return
            if is_finished:
                track.advance(job, stage)
            job.session = job.store.session()


def _run_stage(job: Job, stage: Stage, pools: Pools, bar: Bar) -> bool:
    match steps := stage.steps():
        case Single():
            return steps.run(job, NEVER)
        case Batch():
            _run_batch(job, steps, pools.pool_for(stage), bar)
        case Queue():
            _run_queue(job, steps, pools.pool_for(stage), bar)
    return True


def _run_batch(job: Job, steps: Batch, pool: Pool, bar: Bar) -> None:
    total = steps.plan(job)
    due = deque(range(total))
    running: set[Future[bool]] = set()
    while due or running:
        while due and len(running) < (steps.at_once or CORES):
            running.add(pool.submit(steps.task, due.popleft(), NEVER))
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        for future in finished:
            future.result()
        bar(total - len(due) - len(running), total)
    steps.finish(job)


def _run_queue(job: Job, steps: Queue, pool: Pool, bar: Bar) -> None:
    done = urls = 0
    while due := deque(steps.plan(job)):
        running: set[Future[TaskResult]] = set()
        has_finished_one = False
        while due or running:
            while due and len(running) < 2 * AT_ONCE:
                running.add(pool.submit(steps.task, due.popleft(), NEVER))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                result = future.result()
                due.extend(result.found)
                done += 1
                urls += result.urls
                has_finished_one = has_finished_one or result.finished
            bar(done, done + len(due) + len(running), f"{urls:,} {steps.counts}")
        if not has_finished_one:  # Another worker has what is left.
            time.sleep(POLL_SECONDS)


@contextmanager
def _progress_of(stage: Stage, job: Job, watcher: Watcher, *, may_be_cancelled: bool) -> Iterator[Bar]:
    """Its bar, which also looks out for a cancellation each time that it moves."""

    def go_on_unless_cancelled() -> None:
        if may_be_cancelled and job.store.session().status == "cancelled":
            raise _Cancelled

    def move(done: int, total: int, detail: str = "") -> None:
        go_on_unless_cancelled()
        bar(done, total, detail)

    go_on_unless_cancelled()
    with (watcher if stage.label else Unattended()).progress(stage.label or "") as bar:
        yield move
