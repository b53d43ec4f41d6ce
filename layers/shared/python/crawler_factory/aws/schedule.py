"""One hour's work for every tenant: compare the re-discoveries that have ended, and start those due."""

from datetime import datetime

from crawler_factory.aws.invocation import logger
from crawler_factory.drift.due import claim_next_due
from crawler_factory.drift.fresh import start_fresh
from crawler_factory.errors import CrawlerFactoryError
from crawler_factory.job import Job, Ports
from crawler_factory.models.base import Model
from crawler_factory.operations import CompareRequest, Launcher, ask_for
from crawler_factory.state.documents import Documents
from crawler_factory.state.store import tenants_in

STARTS_AN_HOUR = 20
"""For one tenant. The rest stay due."""


class _Awaited(Model):
    format: int = 1
    session: str
    fresh_session: str | None = None


def tick(ports: Ports, launcher: Launcher, now: datetime) -> None:
    for tenant in tenants_in(ports.table):
        try:
            _compare_ended(ports, launcher, tenant)
            _start_due(ports, launcher, tenant, now)
        except CrawlerFactoryError as error:  # One tenant's trouble must not keep the others waiting.
            logger.warning(str(error), tenant=tenant)


def _awaited(ports: Ports, tenant: str) -> Documents[_Awaited]:
    return Documents(ports.table, f"{tenant}/scheduled", _Awaited)


def _await(ports: Ports, tenant: str, awaited: _Awaited) -> None:
    _awaited(ports, tenant).change(awaited.session, lambda _: awaited, awaited)


def _compare_ended(ports: Ports, launcher: Launcher, tenant: str) -> None:
    for awaited in list(_awaited(ports, tenant).all()):
        if not (name := awaited.fresh_session):
            continue
        fresh = Job(ports, tenant, name).session
        if fresh.stage == "done" or fresh.status == "failed":
            job = Job(ports, tenant, awaited.session)
            launcher.operate(job, ask_for(job, CompareRequest(fresh_session=name), key=f"compare {name}").id)
            _await(ports, tenant, _Awaited(session=awaited.session))


def _start_due(ports: Ports, launcher: Launcher, tenant: str, now: datetime) -> None:
    for _ in range(STARTS_AN_HOUR):
        if not (session := claim_next_due(ports, tenant, now)):
            return
        fresh = start_fresh(Job(ports, tenant, session))
        _await(ports, tenant, _Awaited(session=session, fresh_session=fresh.session.id))
        launcher.discover(fresh)
