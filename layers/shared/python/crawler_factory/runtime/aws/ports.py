"""The ports on AWS."""

import os
from functools import cache

import boto3
from botocore.config import Config

from crawler_factory.classify import configured_model
from crawler_factory.core.settings import Settings
from crawler_factory.fetching import Guard
from crawler_factory.job import Ports
from crawler_factory.runtime.aws.trail import TableWithTrailInS3
from crawler_factory.storage import MODEL_KEY, ManagedSecrets, RemotePresence, S3Blobs

# The SDK's own wait is a minute, which outlasts an API request, and its ten connections are too few.
CLIENTS = Config(
    connect_timeout=3,
    read_timeout=10,
    max_pool_connections=64,
    retries={"mode": "standard", "total_max_attempts": 8},
)


@cache
def aws_ports() -> Ports:
    settings = Settings.from_environment()
    table, bucket = os.environ["CRAWLER_FACTORY_TABLE"], os.environ["CRAWLER_FACTORY_BUCKET"]
    s3 = boto3.client("s3", config=CLIENTS)
    secrets = ManagedSecrets(boto3.client("secretsmanager", config=CLIENTS))
    return Ports(
        table=TableWithTrailInS3(boto3.client("dynamodb", config=CLIENTS), table, s3, bucket),
        blobs=S3Blobs(s3, bucket),
        presence=RemotePresence(),
        guard=Guard(allowed_networks=settings.allow_networks),
        secrets=secrets,
        chromium=settings.chromium,
        language_model=configured_model(settings, lambda: secrets.get(MODEL_KEY)),
    )
