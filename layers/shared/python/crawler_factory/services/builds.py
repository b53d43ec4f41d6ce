"""Building a session's crawlers in the tenant's Algolia account, and running them."""

from crawler_factory.algolia import (
    Account,
    BuildOptions,
    BuildPlan,
    BuildResult,
    BuildSettings,
    PlanName,
    Pusher,
    RunControl,
    account_of,
    build,
    build_settings_for,
    delete_left_over,
    last_build,
    last_push,
    plan_build,
    preview,
    save_build_settings,
    search_page,
)
from crawler_factory.blueprint import latest_blueprint, stale
from crawler_factory.core.errors import Advice, ConflictError, NotFoundError
from crawler_factory.job import Job, Ports
from crawler_factory.services.operations import BuildRequest, Launcher, Operation, launch


def plan(job: Job, options: BuildOptions) -> BuildPlan:
    """What a person is shown before their yes. It writes nothing."""
    return plan_build(job, _account(job), options)


def build_now(job: Job, blueprint_version: int, options: BuildOptions) -> BuildResult:
    return build(job, _account(job), options, blueprint_version)


def choose_build_settings(job: Job, options: BuildOptions) -> BuildSettings:
    """For later previews, exports and builds. It needs no account."""
    save_build_settings(job, settings := build_settings_for(job, options))
    return settings


def search_account(job: Job) -> Account:
    return account_of(job.ports, job.store.ref.tenant, for_crawlers=False)


def search_box(job: Job) -> dict[str, str | bytes]:
    """The files of a search page, for the indices that were last built or pushed."""
    built, pushed = last_build(job), last_push(job)
    if pushed and pushed.pushed_at and not (built and built.built_at > pushed.pushed_at):
        return search_page(pushed.app_id, pushed.search_key, pushed.indices)
    if not built:
        raise NotFoundError("This session has no indices at Algolia yet.", Advice("Build or push first."))
    return search_page(built.app_id, built.search_key, built.indices or preview(job).indices)


def pusher(job: Job, plan: str | None, *, allow_loss: bool, publish_private: bool) -> Pusher:
    return Pusher(
        job,
        search_account(job),
        plan=build_settings_for(job, BuildOptions(plan=plan)).plan,
        allow_loss=allow_loss,
        publish_private=publish_private,
    )


def delete_index(job: Job, index: str, typed: str) -> None:
    """Only one that was pushed, and that the blueprint no longer has."""
    delete_left_over(job, search_account(job), index, typed)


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
    return build_now(job, version, BuildOptions(plan=plan))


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
