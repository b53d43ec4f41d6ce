"""The launcher on one machine: each piece of work is a process of its own, which outlives the server."""

import subprocess
import sys
import threading
from contextlib import nullcontext, suppress

from crawler_factory.errors import CrawlerFactoryError
from crawler_factory.job import Job
from crawler_factory.local.ports import local_ports
from crawler_factory.local.turns import is_running, turn
from crawler_factory.settings import Settings


class ProcessLauncher:
    def __init__(self) -> None:
        self._started: dict[tuple[str, str | None], list[subprocess.Popen[bytes]]] = {}
        self._lock = threading.Lock()

    def discover(self, job: Job) -> None:
        self._start(job, None)

    def operate(self, job: Job, operation: str) -> None:
        self._start(job, operation)

    def is_at_work(self, job: Job, operation: str | None = None) -> bool:
        return bool(self._alive(job, operation)) or is_running(job)

    def _alive(self, job: Job, operation: str | None) -> list[subprocess.Popen[bytes]]:
        with self._lock:
            started = self._started.setdefault((job.session.id, operation), [])
            started[:] = [process for process in started if process.poll() is None]
            return started

    def _start(self, job: Job, operation: str | None) -> None:
        # One may be just ending, so a second is started to wait its turn. A third would add nothing.
        if len(alive := self._alive(job, operation)) < 2:
            names = [job.store.ref.tenant, job.session.id, *filter(None, [operation])]
            command = [sys.executable, "-P", "-m", __name__, *names]
            nowhere = subprocess.DEVNULL  # Under MCP, our own input and output carry the protocol.
            alive.append(subprocess.Popen(command, stdin=nowhere, stdout=nowhere, start_new_session=True))


def _work(tenant: str, session: str, operation: str | None = None) -> None:
    from crawler_factory.algolia.mirror import sync
    from crawler_factory.local.runner import Unattended, run
    from crawler_factory.operations import carry_out

    with Job(local_ports(Settings.from_environment()), tenant, session) as job:
        if operation:
            with turn(job, nullcontext):
                carry_out(job, operation)
            return
        with suppress(CrawlerFactoryError):  # The session has it, for whoever is watching.
            run(job, Unattended(), resume=False)
        sync(job.ports, tenant)


if __name__ == "__main__":
    _work(*sys.argv[1:])
