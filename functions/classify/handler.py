"""Everything from the merge to the blueprint."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.classify_steps import STEPS, do_task
from crawler_factory.aws.invocation import Payload, observed
from crawler_factory.aws.turns import Task, Turn, take_turn


@observed
def handler(event: Payload, context: LambdaContext) -> Payload:
    if "index" in event:
        return do_task(Task.model_validate(event), context)
    return take_turn(Turn.model_validate(event), context, STEPS)
