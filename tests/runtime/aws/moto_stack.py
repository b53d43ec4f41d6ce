"""The synthesised stack on moto. All that the pipeline's tests know of moto's internals is here."""

import json
import os
import threading
from contextlib import contextmanager
from unittest import mock

import boto3
from moto import mock_aws
from moto.awslambda_simple.models import LambdaSimpleBackend
from moto.core import DEFAULT_ACCOUNT_ID
from moto.dynamodb.responses import DynamoHandler
from moto.stepfunctions.models import stepfunctions_backends
from moto.stepfunctions.parser.asl.component.state.exec.state_task.service.state_task_service_sfn import (
    StateTaskServiceSfn,
)

KEPT = ("DynamoDB::Table", "S3::Bucket", "SQS::Queue", "IAM::Role", "Lambda::Function", "::StateMachine")
CONFIG = {"stepfunctions": {"execute_state_machine": True}, "lambda": {"use_docker": False}}


def _deployable(template):
    """Without the front door, the schedule, the monitoring and the code, which moto cannot run."""
    kept = {
        name: {"Type": each["Type"], "Properties": dict(each.get("Properties", {}))}
        for name, each in template["Resources"].items()
        if each["Type"].endswith(KEPT) and "Api" not in name and "Schedule" not in name
    }
    for name, resource in kept.items():
        properties = resource["Properties"]
        for key in ("Layers", "LoggingConfig", "LoggingConfiguration", "ManagedPolicyArns", "PackageType"):
            properties.pop(key, None)
        if resource["Type"] == "AWS::Lambda::Function":
            handler = properties.get("Handler") or "functions.browser.handler.handler"
            properties |= {"Code": {"ZipFile": "pass"}, "Runtime": "python3.15", "Handler": handler}
            properties["FunctionName"] = name
    return {"Resources": kept}


def _as_boto_spells_them(self, parameters):
    """moto passes on the capitals of `StateMachineArn`, which boto does not know."""
    parameters["Input"] = json.dumps(parameters["Input"])
    for name in list(parameters):
        parameters[name[0].lower() + name[1:]] = parameters.pop(name)


def _as_aws_spells_it(self, response):
    """moto hands boto's `executionArn` to the next state, where AWS has capitals."""
    response["ExecutionArn"] = response.pop("executionArn")


@contextmanager
def deployed(template, invoke):
    """Gives each resource's physical id. `invoke(function, event)` stands in for Lambda's runtime."""
    lock, call_action = threading.RLock(), DynamoHandler.call_action

    def one_at_a_time(self):
        with lock:
            return call_action(self)

    def route(self, function_name, qualifier, body, headers, response_headers):
        try:
            answer = invoke(function_name.rpartition(":")[2], json.loads(body))
        except BaseException as error:
            response_headers["x-amz-function-error"] = "Unhandled"
            answer = {"errorType": type(error).__name__, "errorMessage": str(error)}
        return json.dumps(answer).encode()

    with (
        mock_aws(config=CONFIG),
        mock.patch.object(DynamoHandler, "call_action", one_at_a_time),
        mock.patch.object(LambdaSimpleBackend, "invoke", route),
        mock.patch.object(StateTaskServiceSfn, "_normalise_parameters", _as_boto_spells_them),
        mock.patch.object(StateTaskServiceSfn, "_normalise_response", _as_aws_spells_it),
    ):
        stacks = boto3.client("cloudformation")
        stacks.create_stack(StackName="test", TemplateBody=json.dumps(_deployable(template)))
        # CloudFormation puts them in the backend that does not execute.
        for each in stepfunctions_backends[DEFAULT_ACCOUNT_ID][
            os.environ["AWS_DEFAULT_REGION"]
        ].state_machines:
            boto3.client("stepfunctions").create_state_machine(
                name=each.name, definition=each.definition, roleArn=each.roleArn
            )
        resources = stacks.describe_stack_resources(StackName="test")["StackResources"]
        yield {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in resources}
