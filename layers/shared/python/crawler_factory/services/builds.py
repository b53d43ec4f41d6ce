"""Building a session's crawlers in the tenant's Algolia account, and running them."""

from crawler_factory.algolia import (
    Account,
    BuildPlan,
    BuildResult,
    RunControl,
    account_of,
    build,
    last_build,
    plan_build,
)
from crawler_factory.blueprint import latest_blueprint, stale
from crawler_factory.core.errors import ConflictError, NotFoundError
from crawler_factory.job import Job, Ports
from crawler_factory.services.operations import BuildRequest, Launcher, Operation, PlanName, launch


def plan(job: Job, *, plan: str | None, schedule: str | None, overwrite: bool) -> BuildPlan:
    """What a person is shown before their yes. It writes nothing."""
    return plan_build(job, _account(job), plan=plan, schedule=schedule, overwrite=overwrite)


def build_now(
    job: Job, blueprint_version: int, *, plan: str | None, schedule: str | None, overwrite: bool
) -> BuildResult:
    return build(
        job,
        _account(job),
        blueprint_version=blueprint_version,
        plan=plan,
        schedule=schedule,
        overwrite=overwrite,
    )


def launch_build(job: Job, launcher: Launcher, request: BuildRequest, key: str | None = None) -> Operation:
    """What is sure to fail is refused at once."""
    version = latest_blueprint(job.store).version
    _account(job)
    if request.blueprint_version != version:
        raise stale(request.blueprint_version)
    return launch(job, launcher, request, key)


def latest(job: Job) -> BuildResult:
    if result := last_build(job):
        return result
    raise NotFoundError("This session has not been built.")


def patch_now(job: Job, version: int, plan: str | None) -> BuildResult | None:
    """Brings the crawlers up to a repair or a rollback. None if there are none."""
    if not _has_crawlers(job):
        return None
    return build_now(job, version, plan=plan, schedule=None, overwrite=False)


def launch_patch(job: Job, launcher: Launcher, version: int, plan: PlanName | None) -> Operation | None:
    if not _has_crawlers(job):
        return None
    return launch(job, launcher, BuildRequest(blueprint_version=version, plan=plan))


def run_control(ports: Ports, tenant: str) -> RunControl:
    return RunControl(ports, tenant, account_of(ports, tenant))


def _account(job: Job) -> Account:
    return account_of(job.ports, job.store.ref.tenant)


def _has_crawlers(job: Job) -> bool:
    """Raises if they are in another application than today's keys lead to."""
    if not (built := last_build(job)):
        return False
    if (app_id := _account(job).app_id) != built.app_id:
        raise ConflictError(f"The crawlers are in the application {built.app_id}, not {app_id}.")
    return True
