"""Moves a discovery, or a crawl, along its table of stages."""

from typing import Literal, Protocol

from crawler_factory import crawl, discovery
from crawler_factory.core.errors import Explanation
from crawler_factory.core.session import DONE, Status
from crawler_factory.job import FOR_EVER, Job, Lock, session_lock
from crawler_factory.pipeline.stage import Stage
from crawler_factory.pipeline.stages import CRAWL_STAGES, STAGES, stage_named

TrackName = Literal["discovery", "crawl"]


class Track(Protocol):
    """A table of stages, with the place where its progress is kept."""

    stages: tuple[Stage, ...]

    def due(self, job: Job) -> Stage | None:
        """None while it waits for a person, or has failed or been cancelled."""

    def is_at_work(self, job: Job) -> bool:
        """By what is stored now."""

    def advance(self, job: Job, finished: Stage) -> None:
        """Does nothing if another runner has moved it on already."""

    def fail(self, job: Job, why: Explanation) -> None: ...

    def lock(self, job: Job, seconds: float = FOR_EVER) -> Lock:
        """Held by its one runner."""


class _Discovery:
    stages: tuple[Stage, ...] = STAGES

    def due(self, job: Job) -> Stage | None:
        session = job.session
        return (
            stage_named(session.stage) if session.status == "discovering" or session.stage == DONE else None
        )

    def is_at_work(self, job: Job) -> bool:
        return job.store.session().status == "discovering"

    def advance(self, job: Job, finished: Stage) -> None:
        later = STAGES[STAGES.index(finished) + 1 :]
        following = next((stage for stage in later if stage.applies(job.session.options)), None)
        if following is None:
            return
        if following.name == DONE:
            job.update(finished.name, stage=DONE, status=_final_status(job))
        else:
            job.update(finished.name, stage=following.name)

    def fail(self, job: Job, why: Explanation) -> None:
        job.update(status="failed", error=str(why), explanation=why)

    def lock(self, job: Job, seconds: float = FOR_EVER) -> Lock:
        return session_lock(job, seconds)


class _Crawl:
    stages: tuple[Stage, ...] = CRAWL_STAGES

    def due(self, job: Job) -> Stage | None:
        state = crawl.crawl_state(job.store)
        return stage_named(state.stage) if state.stage and not state.error else None

    def is_at_work(self, job: Job) -> bool:
        return self.due(job) is not None

    def advance(self, job: Job, finished: Stage) -> None:
        state = crawl.crawl_state(job.store)
        # The last stage ends the crawl itself, in one write with its result.
        if state.stage == finished.name and finished != CRAWL_STAGES[-1]:
            crawl.update_state(job.store, state, stage=CRAWL_STAGES[CRAWL_STAGES.index(finished) + 1].name)

    def fail(self, job: Job, why: Explanation) -> None:
        crawl.update_state(job.store, crawl.crawl_state(job.store), error=why)

    def lock(self, job: Job, seconds: float = FOR_EVER) -> Lock:
        return Lock(job.ports, job.store.partition("runner"), "crawl", seconds)


DISCOVERY: Track = _Discovery()
CRAWL: Track = _Crawl()
TRACKS: dict[TrackName, Track] = {"discovery": DISCOVERY, "crawl": CRAWL}


def _final_status(job: Job) -> Status:
    if discovery.Inventory.of(job).paused:
        return "paused"
    return "mapped" if job.session.options.job == "map" else "ready"
