"""The ports on AWS."""

import os
from functools import cache

import boto3

from crawler_factory.fetching.guard import Guard
from crawler_factory.job import Ports
from crawler_factory.language_model import configured_model
from crawler_factory.settings import Settings
from crawler_factory.state.dynamodb import DynamoTable
from crawler_factory.state.presence import RemotePresence
from crawler_factory.state.s3 import S3Blobs
from crawler_factory.state.secrets import ManagedSecrets


@cache
def aws_ports() -> Ports:
    settings = Settings.from_environment()
    return Ports(
        table=DynamoTable(boto3.client("dynamodb"), os.environ["CRAWLER_FACTORY_TABLE"]),
        blobs=S3Blobs(boto3.client("s3"), os.environ["CRAWLER_FACTORY_BUCKET"]),
        presence=RemotePresence(),
        guard=Guard(allowed_networks=settings.allow_networks),
        secrets=ManagedSecrets(boto3.client("secretsmanager")),
        chromium=settings.chromium,
        language_model=configured_model(settings),
    )
