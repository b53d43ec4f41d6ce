"""A session's results: its URLs and blueprint, review, and the build."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.algolia import (
    BuildOptions,
    BuildPlan,
    BuildResult,
    BuildSettings,
    PlanName,
    ScheduleName,
    Standing,
    editor_source,
    preview,
    standing_of,
)
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.sessions import IdempotencyKey, Limit
from crawler_factory.interfaces.api.views import (
    BuildChoices,
    BuildPreview,
    CrawlerPreview,
    Edited,
    EditRequest,
    Gaps,
    History,
    IndexDeletion,
)
from crawler_factory.services import (
    CURSOR,
    START,
    BuildRequest,
    CrawlRequest,
    Operation,
    Summary,
    UrlPage,
    UrlRows,
    blueprints,
    builds,
    latest_summary,
    operations,
    sessions,
)

ONE = "/api/sessions/<session>"


def add_routes(api: Api) -> None:
    _add_results(api)
    _add_building(api)


def _add_results(api: Api) -> None:
    app = api.app

    @app.get(f"{ONE}/blueprint", summary="The categories, with their evidence", responses=answers(Summary))
    def blueprint(session: str) -> Summary:
        return latest_summary(api.job(session))

    @app.get(f"{ONE}/gaps", summary="What could not be seen", responses=answers(Gaps))
    def gaps(session: str) -> Gaps:
        return Gaps(gaps=sessions.gaps_of(api.job(session)))

    @app.get(f"{ONE}/urls", summary="The inventory, a page at a time", responses=answers(UrlPage))
    def urls(
        session: str,
        category: Annotated[str | None, Query()] = None,
        cursor: Annotated[str, Query(pattern=CURSOR)] = START,
        limit: Limit = 100,
        q: Annotated[str, Query(max_length=500)] = "",
    ) -> UrlPage:
        return UrlRows(api.job(session)).page(cursor, limit, category, q)

    @app.post(f"{ONE}/edits", summary="Change the blueprint, or test an extractor", responses=answers(Edited))
    def edit(session: str, body: EditRequest) -> Edited:
        with api.job(session) as job:
            outcome = blueprints.edit(job, body.edit, body.made_on)
        return Edited(**dict(outcome.summary), change=outcome.change)

    @app.get(f"{ONE}/versions", summary="The blueprint's history", responses=answers(History))
    def history(session: str) -> History:
        return History(versions=blueprints.history(api.job(session)))


def _add_building(api: Api) -> None:
    app = api.app

    @app.get(
        f"{ONE}/preview",
        summary="The configs, checks and forecast; needs no account",
        responses=answers(BuildPreview),
    )
    def dry_run(
        session: str,
        plan: Annotated[PlanName | None, Query()] = None,
        schedule: Annotated[ScheduleName | None, Query()] = None,
        one_crawler: Annotated[bool | None, Query()] = None,
    ) -> BuildPreview:
        with api.job(session) as job:
            seen = preview(job, BuildOptions(plan=plan, schedule=schedule, one_crawler=one_crawler))
        crawlers = [
            CrawlerPreview(**dict(each), editor_source=editor_source(each.config.as_json()))
            for each in seen.crawlers
        ]
        return BuildPreview(
            blueprint_version=seen.blueprint_version,
            crawlers=crawlers,
            findings=seen.findings,
            forecast=seen.forecast,
            settings=seen.settings,
            forecast_in_words=seen.forecast.in_words(),
        )

    @app.put(f"{ONE}/build-settings", summary="Keep a plan and a schedule", responses=answers(BuildSettings))
    def choose_build_settings(session: str, body: BuildChoices) -> BuildSettings:
        return builds.choose_build_settings(api.job(session), BuildOptions(**dict(body)))

    @app.post(
        f"{ONE}/build-plan", summary="What a build would do to the account", responses=answers(BuildPlan)
    )
    def build_plan(session: str, body: BuildChoices) -> BuildPlan:
        with api.job(session) as job:
            return builds.plan(job, BuildOptions(**dict(body)))

    @app.post(
        f"{ONE}/builds", summary="Create the crawlers: a person's yes", responses=answers(Operation, 202)
    )
    def build(
        session: str, body: BuildRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return Response(
            202,
            "application/json",
            builds.launch_build(api.job(session), api.launcher, body, idempotency_key),
        )

    @app.get(f"{ONE}/build", summary="The latest build", responses=answers(BuildResult))
    def built(session: str) -> BuildResult:
        return builds.latest(api.job(session))

    @app.get(
        f"{ONE}/algolia",
        summary="Whether Algolia is behind the blueprint, and what is left over",
        responses=answers(Standing),
    )
    def standing(session: str) -> Standing:
        with api.job(session) as job:
            return standing_of(job)

    @app.post(
        f"{ONE}/index-deletions",
        summary="Delete a pushed index that is left over",
        responses=answers(Standing),
    )
    def delete_index(session: str, body: IndexDeletion) -> Standing:
        with api.job(session) as job:
            builds.delete_index(job, body.index, body.typed)
            return standing_of(job)

    @app.post(
        f"{ONE}/crawls", summary="Crawl the site, or some of it, here", responses=answers(Operation, 202)
    )
    def crawl(
        session: str, body: CrawlRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return Response(
            202,
            "application/json",
            operations.launch_crawl(api.job(session), api.launcher, body, idempotency_key),
        )

    @app.get(
        f"{ONE}/operations/<operation>", summary="Watch a build or a crawl", responses=answers(Operation)
    )
    def watch_operation(session: str, operation: str) -> Operation:
        return operations.watch(api.job(session), api.launcher, operation)
