"""A person's yes to a repair, and taking it back. Each is one write, of a new version of the blueprint."""

from crawler_factory.algolia import Standing, recorded_standing
from crawler_factory.blueprint import Blueprint, blueprint_numbered, latest_blueprint, save_blueprint
from crawler_factory.core import advice
from crawler_factory.core.errors import ConflictError, NotFoundError
from crawler_factory.job import Job
from crawler_factory.review import findings_and_decisions, resolve
from crawler_factory.services.drift.record import last_comparison
from crawler_factory.storage import ApprovedRepair, repairs_in_force, sources_after


def approve(job: Job, fresh_session: str | None = None) -> int:
    """Returns the new version. `fresh_session` names the comparison that the person was shown."""
    comparison, repairs, name = last_comparison(job), repairs_in_force(job.store), job.session.id
    if not comparison or not comparison.repaired:
        raise NotFoundError("There is no repair to approve.", advice.rediscover(name))
    version = latest_blueprint(job.store).version
    if fresh_session not in (None, comparison.fresh_session):
        raise ConflictError("The site has been compared again since. Look at the new repair.")
    if repairs and (repairs[-1].version, repairs[-1].fresh_session) == (version, comparison.fresh_session):
        return version  # So that a patch that failed can be tried again.
    if version != comparison.blueprint_version:
        raise ConflictError("The blueprint has changed since.", advice.rediscover(name))
    repair = ApprovedRepair(
        version=version + 1, fresh_session=comparison.fresh_session, complete=comparison.complete
    )
    change = f"Repaired after the re-discovery {comparison.fresh_session}"
    save_blueprint(job.store, comparison.repaired, change, repairs=[*repairs, repair])
    job.session = job.store.session()
    job.audit("approved", f"The repair that made version {repair.version}")
    return repair.version


def roll_back(job: Job) -> int:
    """Goes back to the findings from before the latest repair. Returns the new version.

    What a person has decided since then stays.
    """
    restored, remaining = _without_the_last_repair(job)
    change = f"Rolled back to version {restored.version}"
    restored.version = latest_blueprint(job.store).version
    save_blueprint(job.store, restored, change, repairs=remaining)
    job.session = job.store.session()
    job.audit("edited", change)
    return restored.version


def effects_of(job: Job, *, rollback: bool) -> Standing:
    """Which live crawlers an approval, or a rollback, would change. It changes nothing."""
    if rollback:
        blueprint, repairs = _without_the_last_repair(job)
    elif (comparison := last_comparison(job)) and comparison.repaired:
        repair = ApprovedRepair(
            version=0, fresh_session=comparison.fresh_session, complete=comparison.complete
        )
        blueprint, repairs = comparison.repaired, [*repairs_in_force(job.store), repair]
    else:
        raise NotFoundError("There is no repair to approve.", advice.rediscover(job.session.id))
    with job.sibling(job.session.id) as afterwards:
        afterwards.session = afterwards.session.model_copy(update=sources_after(repairs))
        return recorded_standing(afterwards, blueprint)


def _without_the_last_repair(job: Job) -> tuple[Blueprint, list[ApprovedRepair]]:
    if not (repairs := repairs_in_force(job.store)):
        raise NotFoundError("There is no approved repair to roll back.")
    *remaining, undone = repairs
    earlier = blueprint_numbered(job.store, undone.version - 1)
    _, decisions = findings_and_decisions(job, latest_blueprint(job.store))
    with job.sibling(job.session.id) as as_before:
        as_before.session = as_before.session.model_copy(update=sources_after(remaining))
        findings, _ = findings_and_decisions(as_before, earlier)
        return resolve(as_before, findings, decisions, earlier), remaining
