"""The Lambda handlers' own time: one invocation after another, on local stores, with moto for the queue."""

import io
import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from typing import Any
from unittest import mock
from urllib.parse import parse_qsl

import boto3
from moto import mock_aws

from benchmarks.features.bench import RATE, Bench
from benchmarks.features.http_api import time_routes
from crawler_factory.core.session import Options
from crawler_factory.core.settings import Settings
from crawler_factory.job.job import Job, Ports
from crawler_factory.runtime.local.ports import TENANT, local_ports

CONTEXT = mock.Mock(get_remaining_time_in_millis=lambda: 900_000, memory_limit_in_mb=1)


class Invocations:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        """By function."""

    @property
    def longest(self) -> float:
        return max(map(max, self.seconds.values()))

    def invoke(self, function: str, event: dict[str, Any]) -> Any:
        handler, start = import_module(f"functions.{function}.handler").handler, time.perf_counter()
        answer = handler(event, CONTEXT)
        self.seconds[function].append(time.perf_counter() - start)
        return answer

    def execute(self, job: Job, track: str, reader: str) -> None:
        """Does what the state machine and the queue's poller would. `reader` is the queue's function."""
        queue = boto3.resource("sqs").Queue(os.environ["CRAWLER_FACTORY_QUEUE"])
        turn = self.invoke("probe", job.store.ref.model_dump() | {"track": track})
        while turn["then"] != "end":
            for task in turn["tasks"]:
                self.invoke("classify", task)
            while messages := queue.receive_messages(MaxNumberOfMessages=10):
                for message in messages:
                    record = {
                        "body": message.body,
                        "eventSourceARN": "",
                        "attributes": {"ApproximateReceiveCount": 1},
                    }
                    self.invoke(reader, {"Records": [record]})
                queue.delete_messages(
                    Entries=[
                        {"Id": each.message_id, "ReceiptHandle": each.receipt_handle} for each in messages
                    ]
                )
            turn = self.invoke(turn["worker"], turn)


@contextmanager
def as_on_aws() -> Iterator[Ports]:
    """Yields the local ports, which the handlers get in place of their own."""
    ports = local_ports(Settings.from_environment())
    quiet = {"POWERTOOLS_LOG_LEVEL": "ERROR", "CRAWLER_FACTORY_POLL_SECONDS": "1"}
    with (
        mock_aws(),
        mock.patch.dict(os.environ, quiet),
        redirect_stdout(io.StringIO()),
        mock.patch("crawler_factory.runtime.aws.invocation.aws_ports", lambda: ports),
        mock.patch("functions.api.handler.aws_ports", lambda: ports),
    ):
        os.environ["CRAWLER_FACTORY_QUEUE"] = boto3.client("sqs").create_queue(QueueName="shards")["QueueUrl"]
        import_module("functions.api.handler").app.cache_clear()
        yield ports


def run(bench: Bench) -> None:
    with as_on_aws() as ports:
        job, invocations = Job.start(ports, TENANT, bench.site.origin, Options(rate=RATE)), Invocations()
        invocations.execute(job, "discovery", "walker")
        assert job.store.session().status == "ready"
        for function, each in invocations.seconds.items():
            bench.seconds[f"{function}, all invocations"] = sum(each)
        bench.seconds["the longest invocation"] = invocations.longest
        time_routes(bench, call_api)


def call_api(method: str, address: str, body: object = None) -> Any:
    path, _, query = f"/api{address}".partition("?")
    caller = {"authorizer": {"jwt": {"claims": {"sub": TENANT}}}}
    event = {
        "version": "2.0",
        "rawPath": path,
        "rawQueryString": query,
        "queryStringParameters": dict(parse_qsl(query)),
        "headers": {"content-type": "application/json"},
        "body": body and json.dumps(body),
        "requestContext": {"stage": "$default", "http": {"method": method, "path": path}} | caller,
    }
    reply = import_module("functions.api.handler").handler(event, CONTEXT)
    assert reply["statusCode"] in (200, 202), reply
    return reply["headers"] if reply["isBase64Encoded"] else json.loads(reply["body"])
