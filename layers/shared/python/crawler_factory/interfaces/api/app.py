"""Puts the routes together."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from aws_lambda_powertools.event_handler import HttpResolverLocal

from crawler_factory.interfaces.api import (
    audit,
    blueprints,
    crawlers,
    drift,
    exports,
    records,
    reports,
    sessions,
    site,
    webhook,
)
from crawler_factory.interfaces.api import lookups as helps
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import add_error_handlers
from crawler_factory.job import Ports
from crawler_factory.services import Launcher

API_VERSION = "1"


def create_app(
    ports: Ports, launcher: Launcher, tenant_of: Callable[[HttpResolverLocal], str], cache_folder: Path
) -> HttpResolverLocal:
    """It takes both ASGI requests and API Gateway's events."""
    app = HttpResolverLocal(enable_validation=True)
    api = Api(app, ports, launcher, tenant_of, cache_folder)
    for routes in (
        audit,
        sessions,
        blueprints,
        crawlers,
        drift,
        exports,
        helps,
        records,
        reports,
        site,
        webhook,
    ):
        routes.add_routes(api)
    add_error_handlers(app)

    @app.get("/api/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return document_of(app)

    return app


@cache
def document_of(app: HttpResolverLocal) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(
        app.get_openapi_json_schema(title="Crawler Factory", version=API_VERSION)
    )
    return document
