"""Starts the session that discovers a site again, as the first one did."""

from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core import advice
from crawler_factory.core.errors import ConflictError
from crawler_factory.discovery import answer_given, copy_seeds
from crawler_factory.job import Job
from crawler_factory.services.drift.record import last_comparison


def start_fresh(job: Job, rate: float | None = None) -> Job:
    latest_blueprint(job.store)  # Says why, if there is nothing to compare with.
    session, last = job.session, last_comparison(job)
    if session.stage != "done":
        raise ConflictError(f"Session {session.id} is not finished.", advice.resume(session.id))
    if session.pruned:
        raise ConflictError(f"Session {session.id} was pruned. Re-discover a later one of the site.")
    options = session.options.model_copy(update={"rate": rate or session.options.rate})
    fresh = Job.start(job.ports, job.store.ref.tenant, session.url, options)
    fresh.update(
        has_credentials=session.has_credentials,
        credentials_of=session.credentials_of or session.id,
        scheme_typed=session.scheme_typed,
        trusted_origin=session.trusted_origin,
        # The copies of a run that was not whole may be an outage's notice.
        earlier=[last.fresh_session, session.id] if last and last.complete else [session.id],
        answer=answer_given(session),
    )
    copy_seeds(job, fresh)
    return fresh


def finished_fresh(job: Job, name: str) -> Job:
    """The named re-discovery of `job`, once it is fit to compare."""
    fresh = job.sibling(name)
    if fresh.session.earlier[-1:] != [job.session.id]:
        raise ConflictError(f"Session {name} is not a re-discovery of {job.session.id}.")
    if fresh.session.stage != "done" and fresh.session.status != "failed":
        raise ConflictError(f"Session {name} is not finished.")
    return fresh
