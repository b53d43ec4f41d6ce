"""Says which shards are due, or walks one."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.invocation import deadline_of, job_of, logger
from crawler_factory.models.session import SessionRef
from crawler_factory.walk.shards import next_wave, walk_shard

# Keeps the answer well inside a state machine's 256 KiB. The next wave has the rest.
SHARDS_A_WAVE = 2000


class Event(SessionRef):
    shard: str | None = None


@logger.inject_lambda_context(clear_state=True)
def handler(raw: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    event = Event.model_validate(raw)
    with job_of(event) as job:
        if event.shard:
            return {"finished": walk_shard(job, event.shard, deadline_of(context)).finished}
        due = next_wave(job, deadline_of(context))
        return {"stage": job.session.stage, "shards": due[:SHARDS_A_WAVE]}
