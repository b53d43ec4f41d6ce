"""Queues the shards that are due, walks them, and gives up those that were dead-lettered."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.invocation import Payload, observed
from crawler_factory.aws.turns import Turn, take_turn
from crawler_factory.aws.walk_steps import STEPS, read_messages


@observed
def handler(event: Payload, context: LambdaContext) -> Payload:
    if "Records" in event:
        return read_messages(event, context)
    return take_turn(Turn.model_validate(event), context, STEPS)
