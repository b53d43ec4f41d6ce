"""One runner to a session. A second waits its turn, and then finds the work done."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from crawler_factory.job import Job
from crawler_factory.models.shard import Lease
from crawler_factory.walk.leases import is_held

POLL_SECONDS = 0.2
# It need not expire: on one machine a holder's death is seen at once.
FOR_EVER = 2**40


def is_running(job: Job) -> bool:
    return is_held(job, job.store.documents("runner", Lease).get("lease"))


@contextmanager
def turn(job: Job, while_waiting: Callable[[], AbstractContextManager[object]]) -> Iterator[None]:
    leases = job.store.documents("runner", Lease)
    nobody, mine = Lease(holder="", until=0), Lease(holder=job.ports.presence.me(), until=FOR_EVER)

    def take() -> bool:
        return bool(leases.change("lease", lambda lease: None if is_held(job, lease) else mine, nobody))

    if not take():
        with while_waiting():
            while not take():
                time.sleep(POLL_SECONDS)
    try:
        job.session = job.store.session()
        yield
    finally:
        leases.change("lease", lambda _: nobody)
