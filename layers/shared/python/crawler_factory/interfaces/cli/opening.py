"""Opens this machine's state."""

import os
from pathlib import Path

from crawler_factory.core.settings import PREFIX, Settings
from crawler_factory.job import Job, Ports
from crawler_factory.runtime.local.ports import TENANT, local_ports
lazy from crawler_factory.fetching import parse_credentials
lazy from crawler_factory.interfaces.cli.text import say
lazy from crawler_factory.services import open_folder, write_back


def open_ports() -> Ports:
    return local_ports(Settings.from_environment())


def is_folder(name: str) -> bool:
    """Where a command takes a session, it takes an exported folder too."""
    return Path(name, "site.toml").exists() or ("/" in name and Path(name).is_dir())


def open_job(session: str, rate: float | None = None, *, offline: bool = False) -> Job:
    if not (is_folder(session) or offline):
        return Job(open_ports(), TENANT, session.strip().lower(), rate=rate)

    headers = parse_credentials(
        os.environ.get(f"{PREFIX}BASIC_AUTH"), os.environ.get(f"{PREFIX}HEADER", "").splitlines()
    )
    job = open_folder(open_ports(), TENANT, Path(session), offline=offline, headers=headers)
    job.rate = rate
    return job


def save_to_folder(job: Job, session: str) -> None:
    """After a change to a session that was named by its folder."""
    if is_folder(session):
        write_back(job, Path(session))
        say(f"Saved in {session}.")
