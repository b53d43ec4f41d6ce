"""Says that Algolia is behind a blueprint, and offers to deal with the crawlers that are left over."""

import shlex
import sys

import typer

from crawler_factory.algolia import LeftOver, Standing
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.interfaces.cli.text import printable, say
from crawler_factory.job import Job
from crawler_factory.services import builds


def say_standing(job: Job, standing: Standing, *, may_ask: bool = False) -> None:
    if standing.behind:
        _say_behind(job, standing)
    say_left_over(job, standing, may_ask=may_ask)


def say_left_over(job: Job, standing: Standing, *, may_ask: bool) -> None:
    for crawler in standing.left_over:
        is_known = crawler.state != "unknown"
        runs = "still runs" if is_known else "may still run"
        say(f"The crawler {crawler.name} is no longer in the blueprint, but it {runs}.")
        if may_ask and is_known and sys.stdin.isatty():
            _ask_about(job, crawler)
        else:
            _say_commands(crawler)
    for index in standing.left_over_indices:
        say(
            f"The index {index} is no longer in the blueprint, but it still holds what was pushed.",
            f"  Delete it with: crawler-factory crawlers delete-index {job.session.id} {shlex.quote(index)}",
        )


def _say_behind(job: Job, standing: Standing) -> None:
    say("Algolia is behind this blueprint.")
    for crawler in standing.outdated:
        say(f"  To {crawler.action}: {crawler.name} {', '.join(crawler.changes)}".rstrip())
    if standing.problem:
        say(*f"  The last build failed: {standing.problem}".splitlines())
    elif standing.unfinished:
        say("  The last build has not finished.")
    command = (
        f"apply {shlex.quote(str(job.opened_from[0]))}" if job.opened_from else f"build {job.session.id}"
    )
    say(f"Bring it up to date with: crawler-factory {command}")


def _say_commands(crawler: LeftOver) -> None:
    name = shlex.quote(crawler.name)
    say(
        f"  Pause it with: crawler-factory crawlers pause {name}",
        f"  Delete it with: crawler-factory crawlers delete {name}",
    )


def _ask_about(job: Job, crawler: LeftOver) -> None:
    answer = ""
    while answer not in ("pause", "delete", "keep"):
        answer = typer.prompt("Pause, delete or keep it?", default="keep", err=True).strip().lower()
    if answer == "keep":
        return _say_commands(crawler)
    tenant = job.store.ref.tenant
    try:
        with builds.run_control(job.ports, tenant) as control:
            if answer == "pause":
                (outcome,) = control.act("pause", [crawler.id])
            else:
                typed = typer.prompt(f"To delete, type: {printable(crawler.name)}\n", err=True)
                (outcome,) = control.delete([crawler.id], typed)
    except CrawlerFactoryError as error:  # The other crawlers are still to be asked about.
        say(str(error))
        return _say_commands(crawler)
    say(f"{crawler.name}: {outcome.message}")
    if not outcome.ok:
        _say_commands(crawler)
