"""Carries out an operation that a person asked for, such as a build or a check."""

from pathlib import Path
from tempfile import gettempdir

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia import calls_ending_by
from crawler_factory.core.session import SessionRef
from crawler_factory.runtime.aws.failures import Failure
from crawler_factory.runtime.aws.invocation import Payload, deadline_of, job_of
from crawler_factory.services import operations

SHARE_FOR_ALGOLIA = 0.9


class Asked(SessionRef):
    operation: str
    failure: Failure | None = None


def carry_out(asked: Asked, context: LambdaContext) -> Payload:
    with job_of(asked) as job:
        if asked.failure:
            operations.finish(job, asked.operation, asked.failure.explanation)
        with calls_ending_by(deadline_of(context, SHARE_FOR_ALGOLIA)):
            operations.carry_out(job, asked.operation, Path(gettempdir(), "cache"))
    return asked.model_dump(exclude={"failure"})
