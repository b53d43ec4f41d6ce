"""Builds and comparisons."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.runtime.aws.invocation import Payload, observed
from crawler_factory.runtime.aws.operations import Asked, carry_out


@observed
def handler(event: Payload, context: LambdaContext) -> Payload:
    return carry_out(Asked.model_validate(event), context)
