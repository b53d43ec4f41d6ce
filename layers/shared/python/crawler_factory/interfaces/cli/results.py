"""Prints a session's blueprint, for a person or for a program."""

from crawler_factory.algolia import has_written
from crawler_factory.interfaces.cli.text import print_json
from crawler_factory.job import Job
lazy from crawler_factory.algolia import standing_of
lazy from crawler_factory.interfaces.cli.standing import say_standing
lazy from crawler_factory.services import latest_summary


def print_blueprint(job: Job, next_steps: dict[str, str], *, as_json: bool) -> None:

    summary = latest_summary(job)
    if as_json:
        print_json(summary.model_dump(mode="json") | algolia_as_json(job))
    else:
        from crawler_factory.interfaces.cli.blueprint_view import show_blueprint

        show_blueprint(summary, next_steps)
        say_how_algolia_stands(job)


def algolia_as_json(job: Job) -> dict[str, object]:
    """Empty for a session that was never built or pushed, which need not load what a build is made of."""
    if not has_written(job):
        return {}

    return {"algolia": standing_of(job).model_dump(mode="json")}


def say_how_algolia_stands(job: Job, *, may_ask: bool = False) -> None:
    if has_written(job):
        say_standing(job, standing_of(job), may_ask=may_ask)
