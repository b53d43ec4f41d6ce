"""Plays the parts that moto lacks: Lambda's runtime, and its polling of the queues."""

import json
import os
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module

import boto3

from crawler_factory.core.session import Options
from crawler_factory.job.job import Job
from crawler_factory.runtime.aws.ports import aws_ports
from crawler_factory.storage.presence import RemotePresence

PATIENCE_SECONDS = 60


class Killed(BaseException):
    """The end of an invocation that no handler can catch."""


@dataclass
class Context:
    seconds: float
    function_name = invoked_function_arn = aws_request_id = "test"
    memory_limit_in_mb = 512

    def get_remaining_time_in_millis(self):
        return self.seconds * 1000


@dataclass
class Call:
    function: str
    event: dict
    context: Context
    ports: object

    @property
    def shard(self):
        return json.loads(self.event["Records"][0]["body"])["shard"] if "Records" in self.event else None


class Cloud:
    def __init__(self):
        self.invocations = Counter()
        self.payloads = []
        self.before = lambda call: None
        """A test's fault: it may change the call, or raise."""
        self.copies = 1
        """How often each message is delivered, side by side."""
        self._here = threading.local()

    def connect(self, template, ids):
        self._sqs, self._machines = boto3.client("sqs"), boto3.client("stepfunctions")
        functions = boto3.client("lambda").list_functions()["Functions"]
        self._functions = {each["FunctionName"]: each for each in functions}
        for function in functions:
            os.environ.update(function["Environment"]["Variables"])
        self._sources = [
            (ids[source["EventSourceArn"]["Fn::GetAtt"][0]], source["FunctionName"]["Ref"])
            for each in template["Resources"].values()
            if each["Type"] == "AWS::Lambda::EventSourceMapping" and (source := each["Properties"])
        ]
        machines = self._machines.list_state_machines()["stateMachines"]
        self._arns = [each["stateMachineArn"] for each in machines]
        aws_ports.cache_clear()
        self.ports = aws_ports()

    @property
    def call(self):
        """The invocation that this thread is in."""
        return self._here.call

    def ports_of_this_invocation(self):
        return self.call.ports

    def invoke(self, name, event):
        function = self._functions[name]
        module = function["Handler"].rpartition(".")[0]
        short = module.split(".")[1]
        os.environ.update(function["Environment"]["Variables"])
        chromium = self.ports.chromium if short == "browser" else "no-chromium-here"
        ports = replace(self.ports, chromium=chromium, presence=RemotePresence())
        call = self._here.call = Call(short, event, Context(function["Timeout"]), ports)
        self.invocations[short + " (queue)" * ("Records" in event)] += 1
        self.payloads.append(json.dumps(event))
        self.before(call)
        return import_module(module).handler(event, call.context)

    def session_for(self, site, **options):
        return Job.start(self.ports, "acme", site.origin, Options(rate=1000, **options))

    def start(self, job, machine="Discovery", **more):
        return self._machines.start_execution(
            stateMachineArn=next(arn for arn in self._arns if machine in arn),
            name=uuid.uuid4().hex,
            input=json.dumps(job.store.ref.model_dump() | more),
        )["executionArn"]

    def run(self, job, machine="Discovery", **more):
        """Returns the execution's status, once nothing is running any more."""
        execution = self.start(job, machine, **more)
        self.settle()
        job.session = job.store.session()
        return self._machines.describe_execution(executionArn=execution)["status"]

    def executions(self):
        listed = (self._machines.list_executions(stateMachineArn=arn)["executions"] for arn in self._arns)
        return [each for some in listed for each in some]

    def settle(self):
        until = time.monotonic() + PATIENCE_SECONDS
        while True:
            running = [each for each in self.executions() if each["status"] == "RUNNING"]
            delivered = sum(self._deliver(queue, function) for queue, function in self._sources)
            if not running and not delivered:
                return
            if time.monotonic() > until:
                for each in running:
                    self._machines.stop_execution(executionArn=each["executionArn"])
                raise AssertionError(f"Still at work after {dict(self.invocations)}")
            time.sleep(0 if delivered else 0.1)

    def _deliver(self, queue, function):
        url = queue if "://" in queue else self._sqs.get_queue_url(QueueName=queue)["QueueUrl"]
        messages = self._sqs.receive_message(
            QueueUrl=url, MaxNumberOfMessages=4, MessageSystemAttributeNames=["All"]
        ).get("Messages", [])
        if not messages:
            return 0
        arn = self._sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]

        def is_dealt_with(message):
            record = {key[0].lower() + key[1:]: value for key, value in message.items()}
            try:
                answer = self.invoke(function, {"Records": [record | {"eventSourceARN": arn}]})
            except Killed:
                return False
            return not answer["batchItemFailures"]

        with ThreadPoolExecutor(8) as pool:
            answers = [[pool.submit(is_dealt_with, each) for _ in range(self.copies)] for each in messages]
        for message, copies in zip(messages, answers, strict=True):
            receipt = {"QueueUrl": url, "ReceiptHandle": message["ReceiptHandle"]}
            if False not in [copy.result() for copy in copies]:
                self._sqs.delete_message(**receipt)
            else:
                self._sqs.change_message_visibility(**receipt, VisibilityTimeout=0)
        return len(messages)
