"""Called each hour by EventBridge, to start the re-discoveries that are due."""

from datetime import UTC, datetime

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.invocation import Payload, logger
from crawler_factory.aws.launcher import ExecutionLauncher
from crawler_factory.aws.ports import aws_ports
from crawler_factory.aws.schedule import tick


@logger.inject_lambda_context(clear_state=True)
def handler(_event: Payload, _context: LambdaContext) -> None:
    tick(aws_ports(), ExecutionLauncher(), datetime.now(UTC))
