"""One hour's work for every tenant: re-discoveries first, then undelivered events and retention."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import product
from typing import Literal

from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.core.model import Model
from crawler_factory.core.settings import Settings
from crawler_factory.job import Job, Ports
from crawler_factory.pipeline import Webhooks
from crawler_factory.runtime.aws.invocation import logger
from crawler_factory.runtime.aws.metrics import count_error
from crawler_factory.services import CompareRequest, Launcher, claim_next_due, launch, retention, start_fresh
from crawler_factory.storage import Documents, acting_as, tenants_in

STARTS_AN_HOUR = 20
"""For one tenant. The rest stay due."""
EVENTS_OWED_FOR = timedelta(days=3)


class _Awaited(Model):
    format: Literal[1] = 1
    session: str
    fresh_session: str | None = None


def tick(ports: Ports, launcher: Launcher, now: datetime, deadline: Deadline = NEVER) -> None:
    chores: list[Callable[[str], None]] = [
        lambda tenant: _compare_ended(ports, launcher, tenant),
        lambda tenant: _start_due(ports, launcher, tenant, now),
        lambda tenant: _send_again(ports, tenant, now),
        lambda tenant: _prune(ports, tenant, deadline),
    ]
    tenants = tenants_in(ports.table)
    random.shuffle(tenants)  # So that it is not always the same ones for whom time runs out.
    for chore, tenant in product(chores, tenants):
        if deadline.passed:
            return
        try:
            chore(tenant)
        except Exception as error:  # One tenant's trouble must not keep the others waiting.
            logger.exception("A chore failed", tenant=tenant)
            count_error(type(error).__name__)


def _send_again(ports: Ports, tenant: str, now: datetime) -> None:
    if (webhooks := Webhooks(ports, tenant)).origin():
        for delivery in webhooks.retry(since=now - EVENTS_OWED_FOR):
            if not delivery.delivered:  # The endpoint is still down.
                return


def _prune(ports: Ports, tenant: str, deadline: Deadline) -> None:
    with acting_as("retention"):
        for job in retention.outlived(ports, tenant, Settings.from_environment().retention_days):
            retention.prune(job, deadline)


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
            launch(job, launcher, CompareRequest(fresh_session=name), key=f"compare {name}")
            _await(ports, tenant, _Awaited(session=awaited.session))


def _start_due(ports: Ports, launcher: Launcher, tenant: str, now: datetime) -> None:
    for _ in range(STARTS_AN_HOUR):
        if not (session := claim_next_due(ports, tenant, now)):
            return
        fresh = start_fresh(Job(ports, tenant, session))
        _await(ports, tenant, _Awaited(session=session, fresh_session=fresh.session.id))
        launcher.discover(fresh)
