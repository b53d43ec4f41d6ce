"""The turns of first touch, and the finding that a session belongs in the browser's function."""

from crawler_factory.aws.turns import Step, Turn
from crawler_factory.deadline import Deadline
from crawler_factory.fetching.ladder import Level
from crawler_factory.job import Job
from crawler_factory.models.shard import digest
from crawler_factory.probe.first_touch import confirm_unattended, probe
from crawler_factory.probe.landing import UnreachableError
from crawler_factory.walk.rendering import needs_browser


def _probe(job: Job, turn: Turn, deadline: Deadline) -> Turn:
    try:
        probe(job, deadline)
    except UnreachableError:
        if turn.browser or job.store.session().ladder_level != Level.REFUSED:
            raise
        job.fetcher.ladder.reach(Level.PLAIN, "http")
        turn.browser = True
        return turn.go()
    if not turn.browser and needs_browser(job):
        _forget_first_touch(job)
        turn.browser = True
    return turn.go()


def _forget_first_touch(job: Job) -> None:
    """The empty shell was saved as the home page. Blobs cannot be deleted, but an empty one is no page."""
    if home := job.pages.saved(job.session.home or job.session.url):
        for url in {job.session.url, home.facts.url, *home.facts.redirected_from}:
            job.store.write(f"pages/{digest(url)}", b"")
    job.update("confirm", stage="probe", preflight=None)


def _confirm(job: Job, turn: Turn, deadline: Deadline) -> Turn:
    confirm_unattended(job, deadline)
    return turn.go()


STEPS: dict[str, Step] = {"probe": _probe, "confirm": _confirm}
