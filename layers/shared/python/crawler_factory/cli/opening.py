"""Opens this machine's state."""

from crawler_factory.job import Job, Ports
from crawler_factory.local.ports import TENANT, local_ports
from crawler_factory.settings import Settings


def open_ports() -> Ports:
    return local_ports(Settings.from_environment())


def open_job(session: str, rate: float | None = None) -> Job:
    return Job(open_ports(), TENANT, session.strip().lower(), rate=rate)


def sync_mirror(job: Job) -> None:
    from crawler_factory.algolia.mirror import sync

    sync(job.ports, TENANT)
