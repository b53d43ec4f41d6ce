"""The other functions' steps, in the container that has Chromium, for the sessions that need it."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.runtime.aws.execution import run_step, run_task
from crawler_factory.runtime.aws.invocation import Payload, observed
from crawler_factory.runtime.aws.payloads import ExecutionState, Task
from crawler_factory.runtime.aws.shard_messages import read_messages


@observed
def handler(event: Payload, context: LambdaContext) -> Payload:
    if "Records" in event:
        return read_messages(event, context, has_browser=True)
    if "index" in event:
        return run_task(Task.model_validate(event), context)
    return run_step(ExecutionState.model_validate(event), context, None)
