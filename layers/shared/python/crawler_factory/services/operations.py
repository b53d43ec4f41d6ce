"""Long work on a finished session, which is asked for now and done elsewhere, such as a build or a crawl."""

import secrets
from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import Field

from crawler_factory import crawl
from crawler_factory.algolia import PlanName, ScheduleName
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Advice, ConflictError, CrawlerFactoryError, Explanation, NotFoundError
from crawler_factory.core.model import Model
from crawler_factory.crawl import Changes
from crawler_factory.job import Job
from crawler_factory.storage import Documents, acting_as, signed_in
lazy from crawler_factory.algolia import BuildOptions, account_of
lazy from crawler_factory.importing import read_crawler, read_live_crawler
lazy from crawler_factory.services.builds import build_now, pusher
lazy from crawler_factory.services.checking import check_crawl, mend
lazy from crawler_factory.services.drift.comparing import compare
lazy from crawler_factory.services.drift.fresh import finished_fresh
lazy from crawler_factory.services.imports import compare_with

CRAWLING = "crawling"
INTERRUPTED = Explanation("It was interrupted.", Advice("Ask for it again: nothing is lost or doubled."))


class Launcher(Protocol):
    """Has work done elsewhere: in another process, or by a state machine. Launching twice does no harm."""

    def discover(self, job: Job) -> None:
        """Run the session's steps from wherever it has got to."""

    def operate(self, job: Job, operation: str) -> None:
        """Have `carry_out` called."""

    def crawl(self, job: Job) -> None:
        """Run the crawl's steps from wherever it has got to."""

    def is_at_work(self, job: Job, operation: str | None = None) -> bool:
        """False only if the work is known to have died. `operation` may be CRAWLING."""


class BuildRequest(Model):
    kind: Literal["build"] = "build"
    blueprint_version: int
    """The one that the person was shown, and said yes to."""
    plan: PlanName | None = None
    """The last build's if left out, as is the schedule."""
    schedule: ScheduleName | None = None
    one_crawler: bool | None = None
    overwrite: bool = False
    """Discards edits that were made at Algolia to our own crawlers."""
    adopt: list[Annotated[str, Field(max_length=64)]] = Field([], max_length=100)


class PushRequest(Model):
    kind: Literal["push"] = "push"
    crawl: int
    """The one that the person was shown, and said yes to."""
    plan: PlanName | None = None
    allow_loss: bool = False
    publish_private: bool = False
    """Even if the site was read with credentials."""


class CheckRequest(Model):
    kind: Literal["check"] = "check"
    fix: bool = False
    """Mends extractors first. Their records change at the next crawl."""
    live: bool = False
    """Whether the test's queries go to Algolia."""


class RivalRequest(Model):
    kind: Literal["rival"] = "rival"
    config: Annotated[str, Field(max_length=200_000)] | None = None
    """A `new Crawler({...})`, or a DocSearch config."""
    crawler: Annotated[str, Field(max_length=64)] | None = None
    """Or the name of one in the account."""


class CrawlRequest(Model):
    kind: Literal["crawl"] = "crawl"
    limit: int | None = Field(100, ge=1)
    """With null, the whole site."""
    from_saved: bool | None = None
    """Whether to fetch only what the last crawl lacks or lost. By default, only just after an edit."""


class CompareRequest(Model):
    kind: Literal["compare"] = "compare"
    fresh_session: str
    """A finished re-discovery of this session."""


Request = BuildRequest | CrawlRequest | CompareRequest | PushRequest | CheckRequest | RivalRequest


class Operation(Model):
    id: str
    request: Annotated[Request, Field(discriminator="kind")]
    state: Literal["running", "done", "failed"] = "running"
    error: str | None = None
    explanation: Explanation | None = None
    asked_by: str | None = None
    crawl: int | None = None
    """For a crawl, its number."""
    changes: Changes | None = None
    """For a crawl that is done."""


def _operations(job: Job) -> Documents[Operation]:
    return job.store.documents("operations", Operation)


def ask_for(job: Job, request: Request, key: str | None = None) -> Operation:
    """With the same `key`, asking again gives the first operation."""
    operation = Operation(id=digest(key or secrets.token_hex()), request=request, asked_by=signed_in())
    first = _operations(job).add({operation.id: operation}).get(operation.id, operation)
    if first.request != request:
        raise ConflictError("This Idempotency-Key was used for another request.")
    return first


def operation_named(job: Job, name: str) -> Operation:
    if name.isalnum() and (operation := _operations(job).get(name[:100])):
        return operation
    raise NotFoundError("The session has no such operation.")


def launch(job: Job, launcher: Launcher, request: Request, key: str | None = None) -> Operation:
    operation = ask_for(job, request, key)
    if operation.state == "running":
        launcher.operate(job, operation.id)
    return operation


def launch_crawl(job: Job, launcher: Launcher, request: CrawlRequest, key: str | None = None) -> Operation:
    latest_blueprint(job.store)  # Says why, if there is nothing to crawl by.
    operation, last = ask_for(job, request, key), crawl.crawl_state(job.store)
    if operation.state != "running":
        return operation
    if not operation.crawl:
        is_another = not crawl.can_resume(job, last, request.limit, request.from_saved)
        if is_another and last.is_under_way and launcher.is_at_work(job, CRAWLING):
            raise ConflictError(
                "Another crawl of this session is running.", Advice("Ask again when it is done.")
            )
        number = crawl.begin_crawl(job, request.limit, from_saved=request.from_saved).number
        _operations(job).change(operation.id, lambda stored: stored.model_copy(update={"crawl": number}))
    launcher.crawl(job)
    return operation_named(job, operation.id)


def watch(job: Job, launcher: Launcher, name: str) -> Operation:
    operation = operation_named(job, name)
    if operation.state == "running":
        # Asked first, since the work may end between the two questions.
        is_at_work = launcher.is_at_work(job, CRAWLING if operation.crawl else name)
        if operation.crawl:
            _follow_crawl(job, operation)
        if not is_at_work:
            finish(job, name, INTERRUPTED)
    return operation_named(job, name)


def _follow_crawl(job: Job, operation: Operation) -> None:
    state = crawl.crawl_state(job.store)
    if state.number != operation.crawl:
        has_finished = crawl.Listing.numbered(job.store, operation.crawl) is not None
        finish(job, operation.id, None if has_finished else INTERRUPTED)
    elif state.finished or state.error:
        _operations(job).change(
            operation.id, lambda stored: stored.model_copy(update={"changes": state.changes})
        )
        finish(job, operation.id, state.error)


def carry_out(job: Job, name: str, cache: Path) -> None:
    """Safe to run again after a crash: each kind goes on from where it was, or starts afresh."""
    operation = operation_named(job, name)
    if operation.state != "running":
        return None
    try:
        with acting_as(operation.asked_by):
            _do(job, operation.request, cache)
    except CrawlerFactoryError as error:
        return finish(job, name, error.explanation)
    finish(job, name)


def finish(job: Job, name: str, why: Explanation | None = None) -> None:
    ended: dict[str, object] = {"state": "done"}
    if why:
        ended = {"state": "failed", "error": str(why), "explanation": why}
    _operations(job).change(
        name, lambda stored: stored.model_copy(update=ended) if stored.state == "running" else None
    )


def _do(job: Job, request: Request, cache: Path) -> None:
    # Imported here, so that asking for work does not load what it takes to do it.
    if isinstance(request, CompareRequest):
        with finished_fresh(job, request.fresh_session) as fresh:
            compare(job, fresh)
    elif isinstance(request, BuildRequest):
        options = BuildOptions(**request.model_dump(exclude={"kind", "blueprint_version"}))
        build_now(job, request.blueprint_version, options)
    elif isinstance(request, PushRequest):
        pusher(
            job, request.plan, allow_loss=request.allow_loss, publish_private=request.publish_private
        ).push(request.crawl)
    elif isinstance(request, CheckRequest):
        check_crawl(job, cache, live=request.live, mends=mend(job) if request.fix else [])
    elif isinstance(request, RivalRequest):
        if request.crawler:
            rival = read_live_crawler(account_of(job.ports, job.store.ref.tenant), request.crawler)
        else:
            rival = read_crawler(request.config or "", "That config")
        compare_with(job, rival, cache)
