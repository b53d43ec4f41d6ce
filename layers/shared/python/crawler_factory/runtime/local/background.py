"""The launcher on one machine: each piece of work is a process of its own, which outlives the server."""

import subprocess
import sys
import threading
from contextlib import suppress

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.session import DONE
from crawler_factory.core.settings import Settings
from crawler_factory.job import Job, session_lock
from crawler_factory.pipeline import CRAWL, DISCOVERY, update_mirror
from crawler_factory.runtime.local.ports import local_ports
from crawler_factory.services import CRAWLING
lazy from crawler_factory.runtime.local.runner import Unattended, run, run_track
lazy from crawler_factory.services import carry_out


class ProcessLauncher:
    def __init__(self) -> None:
        self._started: dict[tuple[str, str | None], list[subprocess.Popen[bytes]]] = {}
        self._lock = threading.Lock()

    def discover(self, job: Job) -> None:
        self._start(job, None)

    def operate(self, job: Job, operation: str) -> None:
        self._start(job, operation)

    def crawl(self, job: Job) -> None:
        self._start(job, CRAWLING)

    def is_at_work(self, job: Job, operation: str | None = None) -> bool:
        track = CRAWL if operation == CRAWLING else DISCOVERY
        return bool(self._alive(job, operation)) or track.lock(job).is_taken

    def _alive(self, job: Job, operation: str | None) -> list[subprocess.Popen[bytes]]:
        with self._lock:
            started = self._started.setdefault((job.session.id, operation), [])
            started[:] = [process for process in started if process.poll() is None]
            return started

    def _start(self, job: Job, operation: str | None) -> None:
        # One may be just ending, so a second is started to wait for the lock. A third would add nothing.
        if len(alive := self._alive(job, operation)) < 2:
            names = [job.store.ref.tenant, job.session.id, *filter(None, [operation])]
            command = [sys.executable, "-P", "-m", __name__, *names]
            nowhere = subprocess.DEVNULL  # Under MCP, our own input and output carry the protocol.
            alive.append(subprocess.Popen(command, stdin=nowhere, stdout=nowhere, start_new_session=True))


def _work(tenant: str, session: str, operation: str | None = None) -> None:

    with Job(local_ports(Settings.from_environment()), tenant, session) as job:
        if operation == CRAWLING:
            with CRAWL.lock(job).held(), suppress(CrawlerFactoryError):  # The crawl's state has it.
                run_track(job, CRAWL, Unattended())
            return
        if operation:
            with session_lock(job).held():
                job.session = job.store.session()
                carry_out(job, operation, Settings.from_environment().cache)
            return
        with suppress(CrawlerFactoryError):  # The session has it, for whoever is watching.
            run(job, Unattended(), resume=False)
        if job.session.stage != DONE:  # Or else the last stage has done it.
            update_mirror(job)


if __name__ == "__main__":
    _work(*sys.argv[1:])
