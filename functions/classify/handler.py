"""Everything from the merge to the blueprint. A `plan_` step answers with how many tasks follow it."""

from collections.abc import Callable
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.invocation import deadline_of, job_of, logger
from crawler_factory.classify.judging import classify_section
from crawler_factory.classify.learning import learn_group, plan_groups, write_blueprint
from crawler_factory.classify.sections import plan_sections
from crawler_factory.merge.steps import finish_merge, merge_partition, plan_merge
from crawler_factory.models.session import SessionRef


class Event(SessionRef):
    step: str
    index: int = 0


@logger.inject_lambda_context(clear_state=True)
def handler(raw: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    event = Event.model_validate(raw)
    steps: dict[str, Callable[[], object]] = {
        "plan_merge": lambda: plan_merge(job),
        "merge_partition": lambda: merge_partition(job, event.index),
        "finish_merge": lambda: finish_merge(job),
        "plan_sections": lambda: plan_sections(job),
        "classify_section": lambda: classify_section(job, event.index, deadline_of(context)),
        "plan_groups": lambda: plan_groups(job),
        "learn_group": lambda: learn_group(job, event.index),
        "write_blueprint": lambda: write_blueprint(job),
    }
    with job_of(event) as job:
        return {"result": steps[event.step](), "stage": job.session.stage}
