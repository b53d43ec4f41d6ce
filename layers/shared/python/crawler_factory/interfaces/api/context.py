"""What every route needs to know of its surroundings."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from aws_lambda_powertools.event_handler import HttpResolverLocal

from crawler_factory.job import Job, Ports
from crawler_factory.services import Launcher


def claim_of(app: HttpResolverLocal, name: str) -> str:
    """From the token that API Gateway verified. On one machine there is none, so this is empty."""
    authorizer = app.current_event.raw_event.get("requestContext", {}).get("authorizer") or {}
    return str(authorizer.get("jwt", {}).get("claims", {}).get(name) or "")


@dataclass(frozen=True)
class Api:
    app: HttpResolverLocal
    ports: Ports
    launcher: Launcher
    tenant_of: Callable[[HttpResolverLocal], str]
    cache: Path
    """For what can be made again."""

    @property
    def tenant(self) -> str:
        """The caller's. No route takes one from the request's path, query or body."""
        return self.tenant_of(self.app)

    def job(self, session: str) -> Job:
        return Job(self.ports, self.tenant, session)
