"""Re-discovery: start one, compare it, and approve or roll back the repair."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.algolia import LeftOver, PlanName, Standing, standing_of
from crawler_factory.core.errors import NotFoundError
from crawler_factory.core.model import Model
from crawler_factory.interfaces.api.blueprints import ONE
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.job import Job
from crawler_factory.services import (
    CompareRequest,
    Operation,
    Report,
    builds,
    finished_fresh,
    last_comparison,
    operations,
    start_fresh,
)
from crawler_factory.services.drift import approving


class Rediscovery(Model):
    fresh_session: str


class Rollback(Model):
    plan: PlanName | None = None
    """The last build's if left out."""


class RepairApproval(Rollback):
    fresh_session: str
    """That of the comparison which the person was shown."""


class Patched(Model):
    blueprint_version: int
    operation: Operation | None
    """The build that patches the crawlers, if there are any."""
    left_over: list[LeftOver] = []
    """The crawlers that still run, though this version no longer has them."""


def add_routes(api: Api) -> None:
    app = api.app

    def patched(job: Job, version: int, plan: PlanName | None) -> Patched:
        if not (operation := builds.launch_patch(job, api.launcher, version, plan)):
            return Patched(blueprint_version=version, operation=None)
        with job:
            left_over = standing_of(job).left_over
        return Patched(blueprint_version=version, operation=operation, left_over=left_over)

    @app.post(f"{ONE}/rediscoveries", summary="Discover the site again", responses=answers(Rediscovery, 202))
    def rediscover(session: str) -> Response[Rediscovery]:
        fresh = start_fresh(api.job(session))
        api.launcher.discover(fresh)
        return Response(202, "application/json", Rediscovery(fresh_session=fresh.session.id))

    @app.post(
        f"{ONE}/comparisons", summary="Compare a finished re-discovery", responses=answers(Operation, 202)
    )
    def start_comparison(session: str, body: CompareRequest) -> Response[Operation]:
        job = api.job(session)
        finished_fresh(job, body.fresh_session)
        return Response(202, "application/json", operations.launch(job, api.launcher, body))

    @app.get(f"{ONE}/drift", summary="The latest comparison, and its repair", responses=answers(Report))
    def drift(session: str) -> Report:
        if comparison := last_comparison(api.job(session)):
            return Report.model_validate(comparison.shown())
        raise NotFoundError("This session's site has not been discovered again.")

    @app.get(
        f"{ONE}/drift/effects",
        summary="The crawlers that an approval or a rollback changes",
        responses=answers(Standing),
    )
    def effects(session: str, rollback: Annotated[bool, Query()] = False) -> Standing:
        with api.job(session) as job:
            return approving.effects_of(job, rollback=rollback)

    @app.post(f"{ONE}/drift/approve", summary="Apply the repair: a person's yes", responses=answers(Patched))
    def approve_repair(session: str, body: RepairApproval) -> Patched:
        job = api.job(session)
        return patched(job, approving.approve(job, body.fresh_session), body.plan)

    @app.post(f"{ONE}/drift/rollback", summary="Undo the latest repair", responses=answers(Patched))
    def roll_back_repair(session: str, body: Rollback) -> Patched:
        job = api.job(session)
        return patched(job, approving.roll_back(job), body.plan)
