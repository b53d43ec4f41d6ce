"""How far a site has got, and the next thing to do."""

from datetime import datetime
from typing import Literal

from crawler_factory.algolia import last_push, last_start, recorded_standing
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.errors import Explanation
from crawler_factory.core.model import Model
from crawler_factory.crawl import Changes, CrawlState, crawl_state, last_check, latest_listing, shards_begun
from crawler_factory.job import Job
from crawler_factory.services.drift.record import last_comparison
from crawler_factory.services.operations import CRAWLING, Launcher

CrawlProgress = Literal["none", "running", "stopped", "done"]
NextStep = Literal["repair", "review", "crawl", "check", "fix", "build", "update", "nothing"]


class CrawlView(Model):
    number: int
    state: CrawlProgress
    started_at: datetime | None
    limit: int | None
    pages: int
    pages_done: int
    changes: Changes | None
    error: Explanation | None
    finished: int | None
    """The number of the crawl that exports and checks read."""
    is_current: bool
    """Whether that one is of the whole site, with today's blueprint."""


class Overview(Model):
    next_step: NextStep
    findings: int | None
    serious: int
    first: float | None
    """The search test's share."""
    algolia: Literal["none", "pushed", "behind", "current"]


def crawl_view(job: Job, launcher: Launcher) -> CrawlView:
    # Asked first, since it may end between the two questions.
    is_at_work = launcher.is_at_work(job, CRAWLING)
    state, listing = crawl_state(job.store), latest_listing(job.store)
    done = (
        state.pages
        if state.finished
        else sum(each.url_count for each in shards_begun(job.store, state).values())
    )
    return CrawlView(
        **state.model_dump(include={"number", "started_at", "limit", "pages", "changes", "error"}),
        state=_progress_of(state, is_at_work=is_at_work),
        pages_done=done,
        finished=listing.number if listing else None,
        is_current=bool(listing and listing.is_current(job.session.blueprint_version)),
    )


def _progress_of(state: CrawlState, *, is_at_work: bool) -> CrawlProgress:
    if not state.number:
        return "none"
    if state.finished:
        return "done"
    return "running" if state.is_under_way and is_at_work else "stopped"


def overview_of(job: Job) -> Overview:
    blueprint, listing = latest_blueprint(job.store), latest_listing(job.store)
    report, comparison, pushed = last_check(job.store), last_comparison(job), last_push(job)
    is_behind, is_built = recorded_standing(job).behind, bool(last_start(job))
    selected = [each for each in blueprint.categories if each.selected]
    due: dict[NextStep, object] = {
        "repair": comparison and comparison.repaired and comparison.blueprint_version == blueprint.version,
        "review": not selected
        or any(each.lacks(may_go_untested=job.session.transport == "none") for each in selected),
        "crawl": not (listing and listing.is_current(blueprint.version)),
        "check": not (report and listing and report.crawl == listing.number),
        "fix": report and report.serious,
        "build": not (is_built or pushed),
        "update": is_behind or (pushed and listing and not is_built and pushed.crawl != listing.number),
    }
    return Overview(
        next_step=next((step for step, is_due in due.items() if is_due), "nothing"),
        findings=len(report.findings) if report and report.crawl else None,
        serious=len(report.serious) if report else 0,
        first=report.search.first if report and report.search else None,
        algolia="behind" if is_behind else "current" if is_built else "pushed" if pushed else "none",
    )
