"""Carries out an operation that a person asked for: a build, a comparison or a trial crawl."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia import calls_ending_by
from crawler_factory.core.session import SessionRef
from crawler_factory.runtime.aws.failures import Failure
from crawler_factory.runtime.aws.handover import until_a_browser_is_needed
from crawler_factory.runtime.aws.invocation import Payload, deadline_of, job_of
from crawler_factory.services import operations

SHARE_FOR_ALGOLIA = 0.9


class Asked(SessionRef):
    operation: str
    browser: bool = False
    """In an answer, that it is to go on in the browser's function."""
    failure: Failure | None = None


def carry_out(asked: Asked, context: LambdaContext) -> Payload:
    with job_of(asked) as job:
        if asked.failure:
            operations.finish(job, asked.operation, asked.failure.explanation)
        # The other kinds need the tenant's Algolia keys, which are kept from the browser.
        is_crawl = operations.operation_named(job, asked.operation).request.kind == "crawl"
    with job_of(asked, may_hand_over=is_crawl and not asked.browser) as job:
        with calls_ending_by(deadline_of(context, SHARE_FOR_ALGOLIA)), until_a_browser_is_needed(job):
            operations.carry_out(job, asked.operation)
        is_unfinished = operations.operation_named(job, asked.operation).state == "running"
    return asked.model_dump(exclude={"failure"}) | {"browser": is_unfinished}
