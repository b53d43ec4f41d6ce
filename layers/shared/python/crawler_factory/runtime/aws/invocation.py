"""What every handler does around its step: logs, traces and metrics, the job, and the deadline."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from aws_lambda_powertools import Logger, Tracer
from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import ConflictError, CrawlerFactoryError, StorageError
from crawler_factory.core.session import SessionRef
from crawler_factory.fetching import ELSEWHERE
from crawler_factory.job import Job
from crawler_factory.runtime.aws.failures import EXPLANATION
from crawler_factory.runtime.aws.metrics import SERVICE, FetchCountingTable, count, count_error
from crawler_factory.runtime.aws.ports import aws_ports

WORKING_SHARE = 0.6
"""Of the invocation's time. The rest is for the request in hand, and for saving."""

Payload = dict[str, Any]
Handler = Callable[[Payload, LambdaContext], Payload]

logger = Logger(service=SERVICE)
# Patching would trace each of the limiter's polls, and put the crawled addresses in the traces.
tracer = Tracer(service=SERVICE, auto_patch=False)


class Refused(Exception):
    """Trying again would give the same. The state machines know it by this name. Its message is JSON."""


class Stopped(Exception):
    """A task found its session stopped. This ends the execution, which must not take the task for done."""


def observed(handler: Handler) -> Handler:
    traced = tracer.capture_lambda_handler(handler, capture_response=False)
    logged: Handler = logger.inject_lambda_context(traced, clear_state=True)
    return logged


@contextmanager
def job_of(event: SessionRef, *, may_hand_over: bool = False) -> Iterator[Job]:
    """With `may_hand_over`, its steps belong inside `until_a_browser_is_needed`."""
    logger.append_keys(tenant=event.tenant, session=event.session)
    ports = replace(aws_ports(), chromium=ELSEWHERE) if may_hand_over else aws_ports()
    table = FetchCountingTable(ports.table, ports.presence.me())
    try:
        with Job(replace(ports, table=table), event.tenant, event.session) as job:
            yield job
    except Stopped:
        raise
    except Exception as error:
        logger.exception("The step failed")
        count_error(type(error).__name__)
        if isinstance(error, CrawlerFactoryError) and not isinstance(error, StorageError | ConflictError):
            raise Refused(EXPLANATION.dump_json(error.explanation).decode()) from error
        raise
    finally:
        count("Fetches", table.fetches)


def deadline_of(context: LambdaContext, share: float = WORKING_SHARE) -> Deadline:
    return Deadline.after(context.get_remaining_time_in_millis() / 1000 * share)
