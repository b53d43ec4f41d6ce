"""Where every execution begins, and where one that has failed ends. Between the two, first touch."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.crawl import begin_crawl
from crawler_factory.job import Job
from crawler_factory.pipeline import TRACKS, TrackName
from crawler_factory.runtime.aws.execution import run_step
from crawler_factory.runtime.aws.failures import Failure
from crawler_factory.runtime.aws.invocation import Payload, job_of, logger, observed
from crawler_factory.runtime.aws.payloads import ExecutionState
from crawler_factory.services import sessions


class Event(ExecutionState):
    replay: str | list[str] = []
    """The word all, a shard's id, or a list of ids."""
    failure: Failure | None = None


@observed
def handler(raw: Payload, context: LambdaContext) -> Payload:
    if "failure" in raw:
        return _fail(Event.model_validate(raw | {"replay": []}))
    event = Event.model_validate(raw)
    if event.replay:
        with job_of(event) as job:
            _replay(job, event.track, event.replay)
    state = ExecutionState.model_validate(event.model_dump(exclude={"replay", "failure"}))
    return run_step(state, context, "probe")


def _replay(job: Job, track: TrackName, asked: str | list[str]) -> None:
    if track == "crawl":  # Only what was lost is fetched.
        begin_crawl(job, from_saved=True)
    elif job.session.status == "discovering":  # This may be the retry of the call that made it so.
        logger.warning("Nothing is replayed while a session is at work")
    elif asked == "all":
        sessions.replay(job)
    else:
        sessions.replay(job, [asked] if isinstance(asked, str) else asked)


def _fail(event: Event) -> Payload:
    assert event.failure
    with job_of(event) as job:
        if TRACKS[event.track].is_at_work(job):
            TRACKS[event.track].fail(job, event.failure.explanation)
    return {"error": str(event.failure.explanation)}
