"""The plan and the schedule that a session is built on. Each holds until another is named."""

from typing import Literal

from crawler_factory.algolia.plans import PLANS, SCHEDULE_HOURS
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.job import Job

SAVED_AS = "build-terms"


class BuildOptions(Model):
    """What is left out stays as it was last chosen."""

    plan: str | None = None
    schedule: str | None = None
    one_crawler: bool | None = None
    overwrite: bool = False
    """Discards edits that were made at Algolia to our own crawlers."""
    adopt: list[str] = []
    """The names of crawlers that were not made by us, and are to be ours."""


class BuildSettings(Model):
    format: Literal[1, 2] = 2
    plan: str = "free"
    schedule: str | None = None
    """With None, weekly or the most frequent after it that the plan allows."""
    one_crawler: bool = False


def build_settings_for(job: Job, options: BuildOptions | None = None) -> BuildSettings:
    options = options or BuildOptions()
    for what, given, names in (("plan", options.plan, PLANS), ("schedule", options.schedule, SCHEDULE_HOURS)):
        if given is not None and given not in names:
            raise UsageError(f"There is no {what} {given!r}. Choose from: {', '.join(names)}.")
    last = job.store.load(SAVED_AS, BuildSettings) or BuildSettings()
    chosen = options.model_dump(include={"plan", "schedule", "one_crawler"}, exclude_none=True)
    return last.model_copy(update=chosen | {"format": 2})


def save_build_settings(job: Job, settings: BuildSettings) -> None:
    job.store.save(SAVED_AS, settings)
