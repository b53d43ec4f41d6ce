"""Creates the crawlers. Only a person's yes to one version of the blueprint starts it."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia.account import account_of
from crawler_factory.algolia.building import build
from crawler_factory.aws.invocation import job_of, logger
from crawler_factory.models.session import SessionRef


class Event(SessionRef):
    blueprint_version: int


@logger.inject_lambda_context(clear_state=True)
def handler(raw: dict[str, Any], _context: LambdaContext) -> dict[str, Any]:
    event = Event.model_validate(raw)
    with job_of(event) as job:
        result = build(job, account_of(job.ports, event.tenant), blueprint_version=event.blueprint_version)
        return {"crawlers": [crawler.name for crawler in result.crawlers]}
