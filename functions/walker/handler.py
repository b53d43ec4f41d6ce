"""Queues the shards that are due, walks them, and gives up those that were dead-lettered."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.runtime.aws.execution import run_step
from crawler_factory.runtime.aws.invocation import Payload, observed
from crawler_factory.runtime.aws.payloads import ExecutionState
from crawler_factory.runtime.aws.shard_messages import read_messages


@observed
def handler(event: Payload, context: LambdaContext) -> Payload:
    if "Records" in event:
        return read_messages(event, context)
    return run_step(ExecutionState.model_validate(event), context, "walker")
