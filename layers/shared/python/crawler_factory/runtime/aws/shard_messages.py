"""Each message of the queue has one shard worked on.

Only the state machine sends messages. Were a shard's walker to queue what it finds or hands on,
Lambda would take a chain of sixteen for a runaway loop, and drop it.
"""

import os

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory import crawl
from crawler_factory.discovery import give_up, is_held
from crawler_factory.job import Job
from crawler_factory.pipeline import DISCOVERY, TRACKS, Queue, Track
from crawler_factory.runtime.aws.handover import until_a_browser_is_needed
from crawler_factory.runtime.aws.invocation import Payload, deadline_of, job_of, logger
from crawler_factory.runtime.aws.metrics import count_error
from crawler_factory.runtime.aws.shard_queue import ShardMessage, ShardQueue, retry_soon


def read_messages(event: Payload, context: LambdaContext, *, has_browser: bool = False) -> Payload:
    """Answers with those that are to be delivered again."""
    again = [record for record in event["Records"] if not _is_dealt_with(record, context, has_browser)]
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in again]}


def _is_dealt_with(record: Payload, context: LambdaContext, has_browser: bool) -> bool:
    is_dead = record["eventSourceARN"] == os.environ.get("CRAWLER_FACTORY_DEAD_LETTERS")
    deliveries = int(record["attributes"]["ApproximateReceiveCount"])
    try:
        message = ShardMessage.model_validate_json(record["body"])
        with job_of(message, may_hand_over=not has_browser) as job:
            queue, shard = (
                ShardQueue(job, message.track),
                job.store.shards_like(message.shard).get(message.shard),
            )
            if deliveries > 1:
                queue.expect([message.shard])
            if shard and is_held(job, shard.lease):
                return False  # Kept, in case the holder is dead.
            if is_dead:
                logger.error("A shard was dead-lettered", shard=message.shard)
                count_error("DeadLetter")
                if message.track == "crawl":
                    crawl.begin_shard(job, message.shard)
                give_up(job, message.shard)
            elif steps := _due_queue(job, TRACKS[message.track]):
                with until_a_browser_is_needed(job):
                    steps.task(job, message.shard, deadline_of(context))
            queue.forget([message.shard])  # If it is not finished, the next plan has it.
    except Exception as error:
        logger.warning("A message failed", body=record["body"][:300], error=type(error).__name__)
        if not is_dead:
            retry_soon(record["receiptHandle"], deliveries)
        return False
    return True


def _due_queue(job: Job, track: Track) -> Queue | None:
    """None for a late message. The steps of a later stage may need libraries that the walker lacks."""
    stage = track.due(job)
    has_libraries = stage and (stage.function == "walker" or track is not DISCOVERY)
    if stage and has_libraries and isinstance(steps := stage.steps(), Queue):
        return steps
    return None
