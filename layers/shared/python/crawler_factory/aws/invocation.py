"""From a Lambda's event and context to a step's job and deadline."""

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.ports import aws_ports
from crawler_factory.deadline import Deadline
from crawler_factory.job import Job
from crawler_factory.models.session import SessionRef

WORKING_SHARE = 0.6
"""Of the invocation's time. The rest is for the request in hand, and for saving."""

logger = Logger(service="crawler-factory")


def job_of(event: SessionRef) -> Job:
    logger.append_keys(tenant=event.tenant, session=event.session)
    return Job(aws_ports(), event.tenant, event.session)


def deadline_of(context: LambdaContext) -> Deadline:
    return Deadline.after(context.get_remaining_time_in_millis() / 1000 * WORKING_SHARE)
