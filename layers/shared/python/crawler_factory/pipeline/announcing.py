"""What follows a discovery. It runs once the session is done, so that whoever is told can read the result."""

import logging

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.settings import Settings
from crawler_factory.job import Job
from crawler_factory.pipeline.webhooks import announce_blueprint
lazy from crawler_factory.algolia import sync


def announce(job: Job, _deadline: Deadline) -> bool:
    announce_blueprint(job)
    update_mirror(job)
    return True


def update_mirror(job: Job) -> None:
    if not Settings.from_environment().mirror_app_id:
        return

    if problem := sync(job.ports, job.store.ref.tenant).problem:
        logging.getLogger(__name__).warning("The mirror was not updated. %s", problem)
