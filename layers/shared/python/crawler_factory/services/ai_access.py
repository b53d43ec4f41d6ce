"""Whether an agent may read a session's text."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.fetching import has_read_a_reserved_page, why_withheld
from crawler_factory.job import Job
from crawler_factory.services.drift.record import last_comparison


@contextmanager
def open_to_ai(job: Job) -> Iterator[Job]:
    with job:
        must_be_open_to_ai(job)
        try:
            yield job
        finally:
            must_be_open_to_ai(job)  # The tool may just have fetched a reserved page.


def must_be_open_to_ai(job: Job) -> None:
    is_reserved = any(map(_has_seen_a_reservation, _discoveries_of_the_site(job)))
    if why := why_withheld(job.session, is_reserved=is_reserved):
        raise CrawlerFactoryError(
            f"The site {why}, so its text is kept from agents and language models.",
            Advice(
                "Its owner can allow that.",
                "Its owner can allow that with `crawler-factory discover --allow-ai`.",
            ),
        )


def _discoveries_of_the_site(job: Job) -> list[Job]:
    """The session, those that it discovers again, and the re-discoveries that it uses or last saw."""
    comparison = last_comparison(job)
    others = {*job.session.earlier, job.session.pages_from, comparison.fresh_session if comparison else None}
    return [job, *(job.sibling(other) for other in others if other)]


def _has_seen_a_reservation(job: Job) -> bool:
    if job.session.reservations or has_read_a_reserved_page(job.store):
        return True
    return bool(job.session.blueprint_version and latest_blueprint(job.store).reservations)
