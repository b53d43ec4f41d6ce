"""Worker processes that run steps for one session. Only the local runner may make them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from crawler_factory.job import Job, Ports
from crawler_factory.models.session import Session, SessionRef

P = ParamSpec("P")
T = TypeVar("T")

# Forking is several times quicker than starting Python anew, but only Linux can be trusted with it.
_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_job: Job


class Workers:
    """Enter it before starting any thread: it forks."""

    def __init__(self, job: Job, count: int) -> None:
        self._job = job
        self._count = count

    def __enter__(self) -> Self:
        self._job.close()  # A worker must not inherit open connections.
        gc.freeze()  # Or the workers' collectors would touch, and so copy, every page that they share.
        self._others = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(
            self._count, _CONTEXT, _start, (self._job.ports, self._job.store.ref)
        )
        self._pool.submit(int)
        gc.unfreeze()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:  # Progress is saved as it is made, so there is nothing to wait for.
            for child in set(multiprocessing.active_children()) - self._others:
                child.kill()
        self._pool.shutdown(cancel_futures=True)

    def submit(self, step: Callable[Concatenate[Job, P], T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._pool.submit(_run, self._job.session, step, args, kwargs)


def _start(ports: Ports, ref: SessionRef) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _job = Job(ports, ref.tenant, ref.session)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(session: Session, step: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
    _job.session = session
    return step(_job, *args, **kwargs)
