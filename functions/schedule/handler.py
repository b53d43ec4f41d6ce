"""Called each hour by EventBridge."""

from datetime import UTC, datetime

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.runtime.aws.invocation import Payload, deadline_of, logger
from crawler_factory.runtime.aws.launcher import ExecutionLauncher
from crawler_factory.runtime.aws.ports import aws_ports
from crawler_factory.runtime.aws.schedule import tick


@logger.inject_lambda_context(clear_state=True)
def handler(_event: Payload, context: LambdaContext) -> None:
    tick(aws_ports(), ExecutionLauncher(), datetime.now(UTC), deadline_of(context))
