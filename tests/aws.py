"""DynamoDB and S3 on moto, and calls as API Gateway makes them."""

import json
import os
import threading
from contextlib import contextmanager
from unittest import mock

import boto3
from moto import mock_aws
from moto.dynamodb.responses import DynamoHandler

from crawler_factory.runtime.aws.ports import aws_ports
from functions.api import handler as api_function


@contextmanager
def aws_account():
    # moto's DynamoDB lets two threads win one condition, which the real one never does.
    lock, call_action = threading.RLock(), DynamoHandler.call_action

    def one_at_a_time(self):
        with lock:
            return call_action(self)

    names = {"CRAWLER_FACTORY_TABLE": "state", "CRAWLER_FACTORY_BUCKET": "blobs"}
    with (
        mock_aws(),
        mock.patch.object(DynamoHandler, "call_action", one_at_a_time),
        mock.patch.dict(os.environ, names | {"CRAWLER_FACTORY_ALLOW_NETWORKS": "127.0.0.1/32"}),
    ):
        boto3.client("s3").create_bucket(Bucket="blobs")
        boto3.client("dynamodb").create_table(
            TableName="state",
            KeySchema=[
                {"AttributeName": "pk", "KeyType": "HASH"},
                {"AttributeName": "sk", "KeyType": "RANGE"},
            ],
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("pk", "sk")],
            BillingMode="PAY_PER_REQUEST",
        )
        aws_ports.cache_clear()
        api_function.app.cache_clear()
        yield aws_ports()


def answer_to(claim, method, path, body=None, headers=None):
    event = {
        "version": "2.0",
        "rawPath": f"/api{path}",
        "rawQueryString": "",
        "headers": {"content-type": "application/json"} | (headers or {}),
        "body": body and json.dumps(body),
        "requestContext": {
            "stage": "$default",
            "http": {"method": method, "path": f"/api{path}"},
            "authorizer": {"jwt": {"claims": {"sub": claim}}},
        },
    }
    context = mock.Mock(memory_limit_in_mb=1, get_remaining_time_in_millis=lambda: 29_000)
    return api_function.handler(event, context)


def call(claim, method, path, body=None):
    reply = answer_to(claim, method, path, body)
    return reply["statusCode"], json.loads(reply["body"])
