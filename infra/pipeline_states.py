"""The states of the two machines. They know no order of steps: each function's answer says what is next.

That answer is an `ExecutionState` (crawler_factory/runtime/aws/payloads.py).
"""

from collections.abc import Mapping

from aws_cdk import Aws, Duration
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_stepfunctions as sfn
from aws_cdk.aws_stepfunctions_tasks import LambdaInvoke
from constructs import Construct

TASKS_AT_ONCE = 8


def discovery_states(
    scope: Construct, workers: Mapping[str, lambda_.Function], retry_seconds: int
) -> sfn.IChainable:
    def then_is(what: str) -> sfn.Condition:
        return sfn.Condition.string_equals("$.then", what)

    failed = _invoke(scope, "Mark the session failed", workers["probe"], retry_seconds)
    failed.next(sfn.Fail(scope, "Session failed", error="SessionFailed", cause_path="$.error"))

    what_next, which_function = sfn.Choice(scope, "What next?"), sfn.Choice(scope, "Which function?")
    calls = {name: _invoke(scope, name.title(), worker, retry_seconds) for name, worker in workers.items()}
    for name, call in calls.items():
        call.add_catch(failed, result_path="$.failure").next(what_next)
        which_function.when(sfn.Condition.string_equals("$.worker", name), call)

    tasks = sfn.Map(
        scope,
        "Each task",
        items_path="$.tasks",
        max_concurrency=TASKS_AT_ONCE,
        result_path=sfn.JsonPath.DISCARD,
    )
    tasks.item_processor(_task_states(scope, workers, retry_seconds))
    ended = sfn.Succeed(scope, "Nothing more to do")
    tasks.add_catch(ended, errors=["Stopped"])
    tasks.add_catch(failed, result_path="$.failure").next(which_function)

    wait = sfn.Wait(scope, "Wait", time=sfn.WaitTime.seconds_path("$.seconds"))
    what_next.when(then_is("end"), ended)
    what_next.when(then_is("tasks"), tasks)
    what_next.when(then_is("wait"), wait.next(which_function))
    what_next.when(then_is("renew"), _new_execution(scope, failed, retry_seconds))
    what_next.otherwise(which_function)
    return calls["probe"]


def _task_states(
    scope: Construct, workers: Mapping[str, lambda_.Function], retry_seconds: int
) -> sfn.IChainable:
    """A task that ran out of time is called again."""
    plain = _invoke(scope, "Task", workers["classify"], retry_seconds)
    in_browser = _invoke(scope, "Task in the browser", workers["browser"], retry_seconds)
    choice = sfn.Choice(scope, "Task finished?")
    choice.when(sfn.Condition.boolean_equals("$.finished", True), sfn.Succeed(scope, "Task finished"))
    choice.when(sfn.Condition.boolean_equals("$.browser", True), in_browser.next(choice))
    return choice.otherwise(plain.next(choice))


def _new_execution(scope: Construct, failed: sfn.IChainable, retry_seconds: int) -> sfn.IChainable:
    """Before the history's 25,000 events are used up."""
    state = sfn.CustomState(
        scope,
        "Go on in a new execution",
        state_json={
            "Type": "Task",
            "Resource": f"arn:{Aws.PARTITION}:states:::states:startExecution",
            "ResultSelector": {"next.$": "$.ExecutionArn"},
            "Parameters": {
                "StateMachineArn.$": "$$.StateMachine.Id",
                "Name.$": "States.UUID()",
                "Input": {
                    "tenant.$": "$.tenant",
                    "session.$": "$.session",
                    "track.$": "$.track",
                    "begun.$": "$.begun",
                },
            },
        },
    )
    state.add_retry(interval=Duration.seconds(retry_seconds))
    return state.add_catch(failed, result_path="$.failure")


def operation_states(scope: Construct, build: lambda_.Function, retry_seconds: int) -> sfn.IChainable:
    failed = _invoke(scope, "Mark the operation failed", build, retry_seconds)
    failed.next(sfn.Fail(scope, "Operation failed", error="OperationFailed"))
    carry_out = _invoke(scope, "Carry out", build, retry_seconds)
    return carry_out.add_catch(failed, result_path="$.failure").next(sfn.Succeed(scope, "Carried out"))


def _invoke(scope: Construct, name: str, function: lambda_.Function, retry_seconds: int) -> LambdaInvoke:
    """Every step is safe to run again, so only a refusal that would be the same next time is not retried."""
    state = LambdaInvoke(
        scope, name, lambda_function=function, payload_response_only=True, retry_on_service_exceptions=False
    )
    pause, jitter = Duration.seconds(retry_seconds), sfn.JitterType.FULL
    state.add_retry(errors=["Refused", "Stopped"], max_attempts=0)
    state.add_retry(
        errors=["Lambda.TooManyRequestsException"],
        interval=pause,
        max_attempts=12,
        max_delay=Duration.minutes(2),
        jitter_strategy=jitter,
    )
    state.add_retry(interval=pause, max_attempts=3, jitter_strategy=jitter)
    return state
