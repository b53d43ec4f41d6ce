"""First touch, and the answer to its pre-flight report."""

from typing import Any, Literal

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.aws.invocation import deadline_of, job_of, logger
from crawler_factory.models.session import SessionRef
from crawler_factory.probe.first_touch import confirm, probe


class Event(SessionRef):
    step: Literal["probe", "confirm"]
    subtree: str | None = None
    subdomains: list[str] = []


@logger.inject_lambda_context(clear_state=True)
def handler(raw: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    event = Event.model_validate(raw)
    with job_of(event) as job:
        if event.step == "probe":
            probe(job, deadline_of(context))
        else:
            confirm(job, deadline_of(context), subtree=event.subtree, subdomains=event.subdomains)
        return job.session.model_dump(mode="json", include={"stage", "preflight"})
