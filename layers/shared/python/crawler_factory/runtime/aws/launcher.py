"""The launcher on AWS: each piece of work is an execution of a state machine."""

import json
import os
import secrets
from contextlib import suppress

import boto3

from crawler_factory.core.digest import digest
from crawler_factory.job import Job
from crawler_factory.runtime.aws.ports import CLIENTS


class ExecutionLauncher:
    def __init__(self) -> None:
        self._client = boto3.client("stepfunctions", config=CLIENTS)

    def discover(self, job: Job) -> None:
        self._start("CRAWLER_FACTORY_DISCOVERY", job, secrets.token_hex(6))

    def crawl(self, job: Job) -> None:
        self._start("CRAWLER_FACTORY_DISCOVERY", job, secrets.token_hex(6), track="crawl")

    def operate(self, job: Job, operation: str) -> None:
        self._start("CRAWLER_FACTORY_OPERATIONS", job, operation, operation=operation)

    def is_at_work(self, job: Job, operation: str | None = None) -> bool:
        """An execution that fails says so in the session itself."""
        return True

    def _start(self, machine: str, job: Job, key: str, **more: str) -> None:
        ref = job.store.ref
        with suppress(self._client.exceptions.ExecutionAlreadyExists):
            self._client.start_execution(
                stateMachineArn=os.environ[machine],
                # At most 80 characters, and two tenants' names may begin alike.
                name=f"{ref.tenant[:36]}-{ref.session}-{digest(f'{ref.tenant} {key}')}",
                input=json.dumps(ref.model_dump() | more),
            )
