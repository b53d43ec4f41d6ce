"""Every error in one shape, with its cause."""

import logging

from aws_lambda_powertools.event_handler import HttpResolverLocal, Response
from aws_lambda_powertools.event_handler.openapi.exceptions import (
    RequestUnsupportedContentType,
    RequestValidationError,
)
from aws_lambda_powertools.event_handler.openapi.types import OpenAPIResponse

from crawler_factory.algolia import AlgoliaError, NoAccountError
from crawler_factory.core.errors import (
    Advice,
    ConflictError,
    CrawlerFactoryError,
    Explanation,
    NotFoundError,
    StorageError,
    UsageError,
)
from crawler_factory.core.model import Model


class ForbiddenError(CrawlerFactoryError):
    """The caller is no tenant."""


class Problem(Model):
    kind: str
    message: str
    explanation: Explanation | None = None
    """The message in parts, so that a front end can show the advice that suits it."""


# The first that fits.
_KINDS: dict[type[CrawlerFactoryError], tuple[int, str]] = {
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


def problem(
    status: int, kind: str, message: str, advice: Advice | None = None
) -> Response[dict[str, object]]:
    explanation = Explanation(message.encode(errors="replace").decode(), advice)
    body = Problem(kind=kind, message=str(explanation), explanation=explanation)
    return Response(status, "application/json", body.model_dump())


def add_error_handlers(app: HttpResolverLocal) -> None:
    def on_error(error: Exception) -> Response[dict[str, object]]:
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            return problem(422, "invalid", f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
        if isinstance(error, RequestUnsupportedContentType | UnicodeError):
            return problem(422, "invalid", "Send JSON in UTF-8, as application/json.")
        for kind, (status, name) in _KINDS.items():
            if isinstance(error, kind):
                return problem(status, name, error.explanation.cause, error.explanation.advice)
        logging.getLogger(__name__).error("A request failed", exc_info=error)
        return problem(500, "internal", f"We failed with {type(error).__name__}. The server's log has more.")

    app.exception_handler([Exception, RequestValidationError])(on_error)
    app.not_found(
        lambda _: problem(404, "not_found", "There is no such route. /api/openapi.json lists them.")
    )
