"""A session's results: its URLs and blueprint, review, and the build."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.algolia.account import account_of
from crawler_factory.algolia.building import BuildPlan, BuildResult, last_build, plan_build
from crawler_factory.algolia.editor import editor_source
from crawler_factory.algolia.mirror import sync
from crawler_factory.algolia.preview import preview
from crawler_factory.algolia.standing import Standing, standing_of
from crawler_factory.api.context import Api
from crawler_factory.api.errors import answers
from crawler_factory.api.sessions import IdempotencyKey, Limit
from crawler_factory.api.views import (
    BuildOptions,
    BuildPreview,
    CrawlerPreview,
    Edited,
    EditRequest,
    Gaps,
    History,
    Hits,
)
from crawler_factory.crawl.search import search
from crawler_factory.errors import NotFoundError
from crawler_factory.merge.inventory import Inventory
from crawler_factory.operations import (
    BuildRequest,
    CrawlRequest,
    Operation,
    PlanName,
    ScheduleName,
    finish,
    operation_named,
)
from crawler_factory.review.apply import apply
from crawler_factory.state.blueprints import latest_blueprint, stale
from crawler_factory.state.versions import versions
from crawler_factory.summary import Summary, summary_of
from crawler_factory.url_rows import CURSOR, START, UrlPage, UrlRows

ONE = "/api/sessions/<session>"


def add_routes(api: Api) -> None:
    _add_results(api)
    _add_building(api)


def _add_results(api: Api) -> None:
    app = api.app

    @app.get(f"{ONE}/blueprint", summary="The categories, with their evidence", responses=answers(Summary))
    def blueprint(session: str) -> Summary:
        job = api.job(session)
        return summary_of(latest_blueprint(job.store), job.session)

    @app.get(f"{ONE}/gaps", summary="What could not be seen", responses=answers(Gaps))
    def gaps(session: str) -> Gaps:
        job = api.job(session)
        return Gaps(
            gaps=(latest_blueprint(job.store) if job.session.blueprint_version else Inventory.of(job)).gaps
        )

    @app.get(f"{ONE}/urls", summary="The inventory, a page at a time", responses=answers(UrlPage))
    def urls(
        session: str,
        category: Annotated[str | None, Query()] = None,
        cursor: Annotated[str, Query(pattern=CURSOR)] = START,
        limit: Limit = 100,
    ) -> UrlPage:
        return UrlRows(api.job(session)).page(cursor, limit, category)

    @app.post(f"{ONE}/edits", summary="Change the blueprint, or test an extractor", responses=answers(Edited))
    def edit(session: str, body: EditRequest) -> Edited:
        with api.job(session) as job:
            changed, change = apply(job, body.edit, body.made_on)
        sync(api.ports, api.tenant)
        return Edited(**dict(summary_of(changed, job.session)), change=change)

    @app.get(f"{ONE}/versions", summary="The blueprint's history", responses=answers(History))
    def history(session: str) -> History:
        return History(versions=list(versions(api.job(session).store).all()))

    @app.get(f"{ONE}/search", summary="Search the latest trial crawl", responses=answers(Hits))
    def search_records(session: str, q: Annotated[str, Query(max_length=500)]) -> Hits:
        return Hits(hits=search(api.job(session), q, api.cache))


def _add_building(api: Api) -> None:
    app = api.app

    def launched(session: str, request: BuildRequest | CrawlRequest, key: str | None) -> Response[Operation]:
        job = api.job(session)
        version = latest_blueprint(job.store).version
        if isinstance(request, BuildRequest):
            account_of(api.ports, api.tenant)
            if request.blueprint_version != version:
                raise stale(request.blueprint_version)
        return Response(202, "application/json", api.operate(job, request, key))

    @app.get(
        f"{ONE}/preview",
        summary="The configs, checks and forecast; needs no account",
        responses=answers(BuildPreview),
    )
    def dry_run(
        session: str,
        plan: Annotated[PlanName | None, Query()] = None,
        schedule: Annotated[ScheduleName | None, Query()] = None,
    ) -> BuildPreview:
        with api.job(session) as job:
            seen = preview(job, plan=plan, schedule=schedule)
        crawlers = [
            CrawlerPreview(**dict(each), editor_source=editor_source(each.config)) for each in seen.crawlers
        ]
        return BuildPreview(**dict(seen) | {"crawlers": crawlers})

    @app.post(
        f"{ONE}/build-plan", summary="What a build would do to the account", responses=answers(BuildPlan)
    )
    def build_plan(session: str, body: BuildOptions) -> BuildPlan:
        with api.job(session) as job:
            return plan_build(job, account_of(api.ports, api.tenant), **body.model_dump())

    @app.post(
        f"{ONE}/builds", summary="Create the crawlers: a person's yes", responses=answers(Operation, 202)
    )
    def build(
        session: str, body: BuildRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return launched(session, body, idempotency_key)

    @app.get(f"{ONE}/build", summary="The latest build", responses=answers(BuildResult))
    def built(session: str) -> BuildResult:
        if result := last_build(api.job(session)):
            return result
        raise NotFoundError("This session has not been built.")

    @app.get(
        f"{ONE}/algolia",
        summary="Whether Algolia is behind the blueprint, and the crawlers left over",
        responses=answers(Standing),
    )
    def standing(session: str) -> Standing:
        with api.job(session) as job:
            return standing_of(job)

    @app.post(
        f"{ONE}/crawls", summary="Crawl some pages here, to search them", responses=answers(Operation, 202)
    )
    def crawl(
        session: str, body: CrawlRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return launched(session, body, idempotency_key)

    @app.get(
        f"{ONE}/operations/<operation>", summary="Watch a build or a crawl", responses=answers(Operation)
    )
    def watch_operation(session: str, operation: str) -> Operation:
        job = api.job(session)
        if operation_named(job, operation).state == "running" and not api.launcher.is_at_work(job, operation):
            finish(job, operation, "It was interrupted. Ask for it again: nothing is lost or doubled.")
        return operation_named(job, operation)
