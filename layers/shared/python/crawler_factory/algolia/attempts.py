"""What a session remembers of its builds, so that one which failed or was killed is not forgotten."""

from datetime import UTC, datetime
from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.job import Job

RESULT, START, FAILURE = "build", "build-start", "build-failure"
PUSH = "push"


class Start(Model):
    """Saved before a build first writes to Algolia."""

    format: Literal[1] = 1
    app_id: str
    at: datetime


class Failure(Model):
    format: Literal[1] = 1
    blueprint_version: int
    reason: str
    at: datetime


class _Result(Model, extra="ignore"):
    """A little of `BuildResult`, which takes long to import."""

    app_id: str
    built_at: datetime


def note_start(job: Job, app_id: str) -> None:
    job.store.save(START, Start(app_id=app_id, at=datetime.now(UTC)))


def note_failure(job: Job, blueprint_version: int, reason: str) -> None:
    job.store.save(FAILURE, Failure(blueprint_version=blueprint_version, reason=reason, at=datetime.now(UTC)))


def last_start(job: Job) -> Start | None:
    """None if the session has never written to Algolia."""
    if start := job.store.load(START, Start):
        return start
    # The first release saved only the result.
    result = job.store.load(RESULT, _Result)
    return Start(app_id=result.app_id, at=result.built_at) if result else None


def has_written(job: Job) -> bool:
    """By a build or by a push."""
    return bool(last_start(job) or job.store.read(f"{PUSH}.json"))


def has_finished(job: Job, start: Start) -> bool:
    result = job.store.load(RESULT, _Result)
    return result is not None and result.built_at >= start.at


def why_it_failed(job: Job, start: Start, blueprint_version: int) -> str | None:
    """Only if no build has got further since."""
    failure = job.store.load(FAILURE, Failure)
    if failure and failure.blueprint_version == blueprint_version and failure.at >= start.at:
        return failure.reason
    return None
