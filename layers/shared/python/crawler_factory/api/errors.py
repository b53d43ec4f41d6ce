"""Every error in one shape, with its cause."""

import logging

from aws_lambda_powertools.event_handler import HttpResolverLocal, Response
from aws_lambda_powertools.event_handler.openapi.exceptions import (
    RequestUnsupportedContentType,
    RequestValidationError,
)
from aws_lambda_powertools.event_handler.openapi.types import OpenAPIResponse

from crawler_factory.algolia.account import NoAccountError
from crawler_factory.algolia.faults import AlgoliaError
from crawler_factory.errors import ConflictError, CrawlerFactoryError, NotFoundError, StorageError, UsageError
from crawler_factory.models.base import Model


class ForbiddenError(CrawlerFactoryError):
    """The caller is no tenant."""


class Problem(Model):
    kind: str
    message: str


# The first that fits.
_KINDS: dict[type[Exception], tuple[int, str]] = {
    UsageError: (422, "invalid"),
    ForbiddenError: (403, "forbidden"),
    NotFoundError: (404, "not_found"),
    ConflictError: (409, "conflict"),
    NoAccountError: (409, "no_account"),
    AlgoliaError: (424, "algolia"),
    StorageError: (503, "storage"),
    CrawlerFactoryError: (409, "refused"),
}


def answers(model: object, status: int = 200) -> dict[int, OpenAPIResponse]:
    """For the OpenAPI document: a route's answer, and the errors that any route may give."""
    models = {status: model} | {code: Problem for code, _ in _KINDS.values()}
    return {
        code: {
            "description": "A problem" if code >= 400 else "Done",
            "content": {"application/json": {"model": each}},
        }
        for code, each in models.items()
    }


def problem(status: int, kind: str, message: str) -> Response[dict[str, str]]:
    text = message.encode(errors="replace").decode()
    return Response(status, "application/json", Problem(kind=kind, message=text).model_dump())


def add_error_handlers(app: HttpResolverLocal) -> None:
    def on_error(error: Exception) -> Response[dict[str, str]]:
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            return problem(422, "invalid", f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
        if isinstance(error, RequestUnsupportedContentType | UnicodeError):
            return problem(422, "invalid", "Send JSON in UTF-8, as application/json.")
        for kind, (status, name) in _KINDS.items():
            if isinstance(error, kind):
                return problem(status, name, str(error))
        logging.getLogger(__name__).error("A request failed", exc_info=error)
        return problem(500, "internal", f"We failed with {type(error).__name__}. The server's log has more.")

    app.exception_handler([Exception, RequestValidationError])(on_error)
    app.not_found(
        lambda _: problem(404, "not_found", "There is no such route. /api/openapi.json lists them.")
    )
