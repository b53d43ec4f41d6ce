"""Names the caller to the audit trail, and shows the trail."""

from itertools import islice
from typing import Annotated, Any

from aws_lambda_powertools.event_handler import HttpResolverLocal, Response
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.core.model import Model
from crawler_factory.interfaces.api.context import Api, claim_of
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.sessions import Limit
from crawler_factory.storage import Entry, Trail, acting_as


class AuditPage(Model):
    entries: list[Entry]
    next: str | None


def add_routes(api: Api) -> None:
    api.app.use([_as_the_caller])

    @api.app.get("/api/audit", summary="Who did what, oldest first", responses=answers(AuditPage))
    def audit(
        cursor: Annotated[str, Query(pattern=r"^[a-f0-9-]{0,40}$")] = "", limit: Limit = 100
    ) -> AuditPage:
        page = list(islice(Trail(api.ports.table, api.tenant).entries(cursor), limit + 1))
        return AuditPage(entries=page[:limit], next=page[limit].id if len(page) > limit else None)


def _as_the_caller(app: HttpResolverLocal, next_middleware: NextMiddleware) -> Response[Any]:
    with acting_as(claim_of(app, "sub") or None):
        return next_middleware(app)
