"""Which sessions a scheduled run should discover again."""

from datetime import datetime, timedelta
from typing import Literal
from zlib import crc32

from crawler_factory.algolia import last_build, last_push
from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.job import Job, Ports
from crawler_factory.services.drift.record import last_comparison
from crawler_factory.storage import Documents, sessions_of
from crawler_factory.urls import site_name

EVERY = timedelta(days=7)
SPREAD_MINUTES = 24 * 60


class _Start(Model):
    format: Literal[1] = 1
    at: datetime | None = None


def claim_next_due(ports: Ports, tenant: str, now: datetime) -> str | None:
    """A session that is due, if any is. No other caller is given its site until the next week."""
    starts = Documents(ports.table, f"{tenant}/rediscoveries", _Start)
    for site, job in _watched(ports, tenant).items():
        last = last_comparison(job)
        looked_at = last.at if last else job.session.finished_at or job.session.created_at
        # Each site has its own delay, so that sites added together do not fall due together.
        if now < looked_at + EVERY + timedelta(minutes=crc32(site.encode()) % SPREAD_MINUTES):
            continue
        # The first release kept a row under the bare host, for whichever of its sub-trees it took.
        if starts.change(
            digest(site), lambda old: None if old.at and now < old.at + EVERY else _Start(at=now), _Start()
        ):
            return job.session.id
    return None


def _watched(ports: Ports, tenant: str) -> dict[str, Job]:
    """For each site, the newest session that was built or pushed, or else the newest with a blueprint.

    A sub-tree is a site of its own, as it has crawlers of its own.
    """
    jobs = [
        Job(ports, tenant, session.id)
        for session in sessions_of(ports.table, tenant).all()
        if session.blueprint_version
        and session.stage == "done"
        and not (session.earlier or session.from_folder)
    ]
    jobs.sort(key=lambda job: (bool(last_build(job) or last_push(job)), job.session.created_at))
    return {site_name(job.session.scope[0].root): job for job in jobs}
