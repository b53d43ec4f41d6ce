"""Moves a session along the table of stages."""

from crawler_factory import discovery
from crawler_factory.core.errors import Explanation
from crawler_factory.core.session import DONE, Session, Status
from crawler_factory.job import Job
from crawler_factory.pipeline.stage import Stage
from crawler_factory.pipeline.stages import STAGES, stage_named


def due_stage(session: Session) -> Stage | None:
    """None while the session waits for a person, or has failed or been cancelled."""
    if session.status == "discovering" or session.stage == DONE:
        return stage_named(session.stage)
    return None


def advance(job: Job, finished: Stage) -> None:
    """Does nothing if another runner has moved the session on already."""
    later = STAGES[STAGES.index(finished) + 1 :]
    following = next((stage for stage in later if stage.applies(job.session.options)), None)
    if following is None:
        return
    if following.name == DONE:
        job.update(finished.name, stage=DONE, status=_final_status(job))
    else:
        job.update(finished.name, stage=following.name)


def fail(job: Job, why: Explanation) -> None:
    job.update(status="failed", error=str(why), explanation=why)


def _final_status(job: Job) -> Status:
    if discovery.Inventory.of(job).paused:
        return "paused"
    return "mapped" if job.session.options.job == "map" else "ready"
