"""The plan and the schedule that a session is built on. Each holds until a build names another."""

from typing import Literal

from crawler_factory.algolia.plans import PLANS, SCHEDULE_HOURS
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.job import Job

SAVED_AS = "build-terms"


class BuildSettings(Model):
    format: Literal[1] = 1
    plan: str = "build"
    schedule: str = "weekly"


def build_settings_for(job: Job, plan: str | None = None, schedule: str | None = None) -> BuildSettings:
    for what, given, names in (("plan", plan, PLANS), ("schedule", schedule, SCHEDULE_HOURS)):
        if given is not None and given not in names:
            raise UsageError(f"There is no {what} {given!r}. Choose from: {', '.join(names)}.")
    last = job.store.load(SAVED_AS, BuildSettings) or BuildSettings()
    return BuildSettings(plan=plan or last.plan, schedule=schedule or last.schedule)


def save_build_settings(job: Job, settings: BuildSettings) -> None:
    job.store.save(SAVED_AS, settings)
