"""The threads and processes that run a session's tasks. Only the local runner may make processes."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, Concatenate, Protocol

from crawler_factory.core.session import Session, SessionRef
from crawler_factory.discovery import needs_browser
from crawler_factory.fetching import AT_ONCE
from crawler_factory.job import Job, Ports
from crawler_factory.pipeline import Stage

# Forking is several times quicker than starting Python anew, but only Linux can be trusted with it.
_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_job: Job
BROWSERS = 2
"""Each worker that needs a Chromium starts its own."""
CORES = os.cpu_count() or 1


class Pool(Protocol):
    def submit[**P, T](
        self, step: Callable[Concatenate[Job, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]: ...

    def close(self) -> None:
        """Waits for nothing: progress is saved as it is made."""


class Pools:
    """Keeps one pool open, for as many stages in a row as can use it."""

    def __init__(self, job: Job, stages: tuple[Stage, ...]) -> None:
        self._job, self._stages = job, stages
        self._pool: Pool | None = None

    def pool_for(self, stage: Stage) -> Pool:
        kind = _Processes if stage.in_processes else _Threads
        if not isinstance(self._pool, kind):
            self.close()
            self._pool = (
                _Processes(self._job, stage, self._stages) if stage.in_processes else _Threads(self._job)
            )
        return self._pool

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None


class _Threads:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._executor = ThreadPoolExecutor(AT_ONCE)

    def submit[**P, T](
        self, step: Callable[Concatenate[Job, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._executor.submit(step, self._job, *args, **kwargs)

    def close(self) -> None:
        self._executor.shutdown(wait=False)


class _Processes:
    """Make it before starting any thread: it forks."""

    def __init__(self, job: Job, first: Stage, stages: tuple[Stage, ...]) -> None:
        self._job = job
        self._unfinished: set[Future[Any]] = set()
        count = BROWSERS if needs_browser(job) else min(CORES, AT_ONCE) if first.is_heavy else AT_ONCE
        for stage in stages:
            if stage.in_processes and stage.applies(job.session.options):
                stage.steps()  # Loaded here once, and not in every worker.
        job.close()  # A worker must not inherit open connections.
        gc.freeze()  # Or the workers' collectors would touch, and so copy, every page that they share.
        self._others = set(multiprocessing.active_children())
        self._executor = ProcessPoolExecutor(count, _CONTEXT, _start, (job.ports, job.store.ref, job.rate))
        self._executor.submit(int)
        gc.unfreeze()

    def submit[**P, T](
        self, step: Callable[Concatenate[Job, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        future = self._executor.submit(_run, self._job.session, step, args, kwargs)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def close(self) -> None:
        if not all(future.done() for future in list(self._unfinished)):
            for child in set(multiprocessing.active_children()) - self._others:
                child.kill()
        self._executor.shutdown(cancel_futures=True)


def _start(ports: Ports, ref: SessionRef, rate: float | None) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _job = Job(ports, ref.tenant, ref.session, rate=rate)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run[T](session: Session, step: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
    _job.session = session
    return step(_job, *args, **kwargs)
