"""Small things that a front end asks for."""

from typing import Annotated

from aws_lambda_powertools import Logger
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.content import content_types
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.views import ContentTypes, Event, OneUrl
from crawler_factory.urls import parse_typed

logger = Logger(service="crawler-factory-telemetry")


def add_routes(api: Api) -> None:
    app = api.app

    @app.get(
        "/api/address", summary="An address as we would read it; fetches nothing", responses=answers(OneUrl)
    )
    def address(text: Annotated[str, Query(max_length=2000)]) -> OneUrl:
        return OneUrl(url=parse_typed(text).url)

    @app.get("/api/content-types", summary="The content types", responses=answers(ContentTypes))
    def types() -> ContentTypes:
        return ContentTypes(labels={name: kind.label for name, kind in content_types().items()})

    @app.post(
        "/api/telemetry", summary="Write a dashboard event to this server's log", responses=answers(Event)
    )
    def telemetry(body: Event) -> Event:
        logger.info(body.event, tenant=api.tenant)
        return body
