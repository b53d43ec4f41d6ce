"""The optional language model and mirror, each given only to the functions that call it."""

from aws_cdk import Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_

from crawler_factory.storage import MIRROR_KEY, MODEL_KEY
from infra.options import Options
from infra.storage import Storage

# A model id that starts with one of these names an inference profile, which spans regions.
PROFILE_AREAS = {"apac", "au", "ca", "eu", "global", "jp", "us", "us-gov"}


def connect_language_model(function: lambda_.Function, storage: Storage, options: Options) -> None:
    if not options.model:
        return
    function.add_environment("CRAWLER_FACTORY_MODEL", options.model)
    if options.model_url:
        function.add_environment("CRAWLER_FACTORY_MODEL_URL", options.model_url)
        storage.grant_reading_secrets(function, MODEL_KEY)
    else:
        models = _bedrock_arns(Stack.of(function), options.model)
        function.add_to_role_policy(iam.PolicyStatement(actions=["bedrock:InvokeModel"], resources=models))


def connect_mirror(function: lambda_.Function, storage: Storage, options: Options) -> None:
    if options.mirror_app_id:
        function.add_environment("CRAWLER_FACTORY_MIRROR_APP_ID", options.mirror_app_id)
        storage.grant_reading_secrets(function, MIRROR_KEY)


def _bedrock_arns(stack: Stack, model: str) -> list[str]:
    bedrock = f"arn:{stack.partition}:bedrock"
    area, _, profiled = model.partition(".")
    if area not in PROFILE_AREAS:
        return [f"{bedrock}:{stack.region}::foundation-model/{model}"]
    return [
        f"{bedrock}:{stack.region}:{stack.account}:inference-profile/{model}",
        f"{bedrock}:*::foundation-model/{profiled}",
    ]
