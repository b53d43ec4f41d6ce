"""Opens this machine's state."""

from crawler_factory.core.settings import Settings
from crawler_factory.job import Job, Ports
from crawler_factory.runtime.local.ports import TENANT, local_ports


def open_ports() -> Ports:
    return local_ports(Settings.from_environment())


def open_job(session: str, rate: float | None = None) -> Job:
    return Job(open_ports(), TENANT, session.strip().lower(), rate=rate)
