"""A crawl's records: searching, checking, comparing and pushing them."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.algolia import Push
from crawler_factory.core.errors import NotFoundError
from crawler_factory.core.settings import Settings
from crawler_factory.crawl import CheckReport
from crawler_factory.importing import CrawlerComparison, last_crawler_comparison
from crawler_factory.interfaces.api.blueprints import ONE
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.sessions import IdempotencyKey
from crawler_factory.interfaces.api.views import PushChoices
from crawler_factory.search import Results, search_as_asked
from crawler_factory.services import (
    CheckRequest,
    Operation,
    PushRequest,
    Request,
    RivalRequest,
    builds,
    checking,
    imports,
    launch,
)


def add_routes(api: Api) -> None:
    app = api.app

    def launched(session: str, request: Request, key: str | None) -> Response[Operation]:
        return Response(202, "application/json", launch(api.job(session), api.launcher, request, key))

    @app.get(f"{ONE}/search", summary="Search the latest crawl", responses=answers(Results))
    def search(
        session: str,
        q: Annotated[str, Query(max_length=500)],
        filters: Annotated[
            str, Query(max_length=2000, description="One a line, such as brand:Acme or price<20.")
        ] = "",
        limit: Annotated[int, Query(ge=1, le=100)] = 10,
        facets: Annotated[bool, Query()] = False,
        link_text: Annotated[bool | None, Query()] = None,
        hybrid: Annotated[bool, Query()] = False,
    ) -> Results:
        return search_as_asked(
            api.job(session),
            q,
            api.cache,
            limit,
            hybrid=hybrid,
            model=Settings.from_environment().embedding_model,
            filters=filters.splitlines(),
            link_text=link_text,
            counts_facets=facets,
        )

    @app.post(f"{ONE}/checks", summary="Check the latest crawl", responses=answers(Operation, 202))
    def check(
        session: str, body: CheckRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return launched(session, body, idempotency_key)

    @app.get(f"{ONE}/check", summary="The latest check", responses=answers(CheckReport))
    def checked(session: str) -> CheckReport:
        return checking.latest_check(api.job(session))

    @app.post(f"{ONE}/rivals", summary="Compare another crawler with ours", responses=answers(Operation, 202))
    def compare(
        session: str, body: RivalRequest, idempotency_key: IdempotencyKey = None
    ) -> Response[Operation]:
        return launched(session, imports.without_secrets(api.job(session), body), idempotency_key)

    @app.get(f"{ONE}/rival", summary="The latest such comparison", responses=answers(CrawlerComparison))
    def compared(session: str) -> CrawlerComparison:
        if comparison := last_crawler_comparison(api.job(session)):
            return comparison
        raise NotFoundError("No other crawler has been compared with this session's.")

    @app.post(f"{ONE}/push-plan", summary="What a push would change", responses=answers(Push))
    def push_plan(session: str, body: PushChoices) -> Push:
        return builds.pusher(
            api.job(session), body.plan, allow_loss=body.allow_loss, publish_private=body.publish_private
        ).plan()

    @app.post(
        f"{ONE}/pushes",
        summary="Send the crawl to Algolia: a person's yes",
        responses=answers(Operation, 202),
    )
    def push(session: str, body: PushRequest, idempotency_key: IdempotencyKey = None) -> Response[Operation]:
        return launched(session, body, idempotency_key)
