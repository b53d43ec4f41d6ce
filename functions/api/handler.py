"""The HTTP API behind API Gateway, which has already checked the caller's JWT."""

from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler import HttpResolverLocal
from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia import calls_ending_by
from crawler_factory.core.settings import Settings
from crawler_factory.interfaces.api.app import create_app
from crawler_factory.interfaces.api.lambda_responses import fitted
from crawler_factory.interfaces.api.tenants import tenant_in_token
from crawler_factory.runtime.aws.invocation import deadline_of, logger
from crawler_factory.runtime.aws.launcher import ExecutionLauncher
from crawler_factory.runtime.aws.ports import aws_ports

SHARE_FOR_ALGOLIA = 0.8
"""Of the request's time. A slow Algolia then gives a reason, and not a bare time-out."""


@cache
def app() -> HttpResolverLocal:
    return create_app(aws_ports(), ExecutionLauncher(), tenant_in_token, Settings.from_environment().cache)


@logger.inject_lambda_context(clear_state=True)
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    with calls_ending_by(deadline_of(context, SHARE_FOR_ALGOLIA)):
        return fitted(app().resolve(event, context), event)
