"""Carries out an operation that a person asked for: a build, or a trial crawl."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory import operations
from crawler_factory.aws.failures import Failure
from crawler_factory.aws.invocation import Payload, job_of, observed
from crawler_factory.models.session import SessionRef


class Event(SessionRef):
    operation: str
    failure: Failure | None = None


@observed
def handler(raw: Payload, _context: LambdaContext) -> Payload:
    event = Event.model_validate(raw)
    with job_of(event) as job:
        if event.failure:
            operations.finish(job, event.operation, event.failure.message)
        else:
            operations.carry_out(job, event.operation)
        return {"state": operations.operation_named(job, event.operation).state}
