"""Makes each crawler's config. They go to the bucket, being too large for a state machine's payload."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from crawler_factory.algolia.config import crawlers_of
from crawler_factory.aws.invocation import job_of, logger
from crawler_factory.models.session import SessionRef
from crawler_factory.state.blueprints import latest_blueprint


@logger.inject_lambda_context(clear_state=True)
def handler(raw: dict[str, Any], _context: LambdaContext) -> dict[str, Any]:
    with job_of(SessionRef.model_validate(raw)) as job:
        blueprint = latest_blueprint(job.store)
        crawlers = {
            f"configs/{blueprint.version}/{each.name}": each for each in crawlers_of(blueprint, job.session)
        }
        for name, crawler in crawlers.items():
            job.store.save(name, crawler)
        return {"configs": list(crawlers)}
