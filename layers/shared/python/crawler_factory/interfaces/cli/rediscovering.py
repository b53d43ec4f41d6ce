"""`rediscover`."""

import sys
from datetime import UTC, datetime

import typer

from crawler_factory.algolia import standing_of
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.interfaces.cli.discovering import run_here
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.opening import open_job, open_ports, save_to_folder
from crawler_factory.interfaces.cli.results import algolia_as_json, say_how_algolia_stands
from crawler_factory.interfaces.cli.standing import say_left_over
from crawler_factory.interfaces.cli.text import gap_lines, print_json, print_json_lines, printable, say
from crawler_factory.job import Job
from crawler_factory.runtime.local.ports import TENANT
from crawler_factory.runtime.local.runner import Unattended
from crawler_factory.services import Comparison, builds, claim_next_due, compare, last_comparison, start_fresh
from crawler_factory.services.drift import approving


def look_again(
    session: str, *, as_json: bool, rate: float | None, plan: str | None, begun: Job | None = None
) -> None:
    """`begun` is a re-discovery of the session to go on with."""
    with open_job(session) as job:
        comparison = _compared(job, begun or start_fresh(job, rate))
        if as_json:
            print_json(comparison.shown() | algolia_as_json(job))
        else:
            _show(comparison)
            say_how_algolia_stands(job)
        if comparison.repaired and not as_json:
            if sys.stdin.isatty() and typer.confirm("Apply this repair?", err=True):
                _patch(
                    job, session, approving.approve(job, comparison.fresh_session), as_json=False, plan=plan
                )
            else:
                say(f"Apply it with: crawler-factory rediscover {session} --approve")
    raise typer.Exit(Exit.DONE if comparison.complete else Exit.INCOMPLETE)


def approve(session: str, *, as_json: bool, rate: float | None, plan: str | None) -> None:
    with open_job(session, rate) as job:
        version = approving.approve(job)
        if comparison := last_comparison(job):
            say(*comparison.repair)
        _patch(job, session, version, as_json=as_json, plan=plan)


def roll_back(session: str, *, as_json: bool, rate: float | None, plan: str | None) -> None:
    with open_job(session, rate) as job:
        _patch(job, session, approving.roll_back(job), as_json=as_json, plan=plan)


def look_at_those_due(*, as_json: bool, rate: float | None) -> None:
    ports, outcome = open_ports(), Exit.DONE
    while session := claim_next_due(ports, TENANT, datetime.now(UTC)):
        try:
            with open_job(session) as job:
                comparison = _compared(job, start_fresh(job, rate))
                if as_json:
                    print_json_lines([comparison.shown() | algolia_as_json(job)])
                else:
                    _show(comparison)
                    say_how_algolia_stands(job)
        except CrawlerFactoryError as error:  # One site's trouble must not keep the others waiting.
            say(f"Session {session}: {error}")
            outcome = Exit.FAILED
            continue
        if not comparison.complete and outcome == Exit.DONE:
            outcome = Exit.INCOMPLETE
    raise typer.Exit(outcome)


def _compared(job: Job, fresh: Job) -> Comparison:
    with fresh:
        say(f"Discovering {job.session.url} again, in session {fresh.session.id}.")
        try:
            run_here(fresh, Unattended())
        except CrawlerFactoryError:
            if fresh.session.status != "failed":  # A site that fails is a finding; our own failure is not.
                raise
        if fresh.session.status == "cancelled":
            raise CrawlerFactoryError("Cancelled.")
        return compare(job, fresh)


def _show(comparison: Comparison) -> None:
    lines = [f"{change.kind}: {change.message}" for change in comparison.changes]
    repair = ["", "The repair:", *comparison.repair] if comparison.repair else []
    for line in [f"Session {comparison.session}:", *(lines or ["No change was found."]), *repair]:
        print(printable(line))
    if not comparison.complete:
        say("The site was not walked whole, so nothing counts as gone.")
    say(*gap_lines(comparison.gaps))


def _patch(job: Job, session: str, version: int, *, as_json: bool, plan: str | None) -> None:
    say(f"The blueprint is now version {version}.")
    save_to_folder(job, session)
    try:
        # A folder's change is reviewed in git first, and `apply` then sends it.
        built = None if job.session.from_folder else builds.patch_now(job, version, plan)
    except CrawlerFactoryError as error:
        error.add_note(
            "The crawlers were not patched, so Algolia is behind this blueprint. "
            f"Try again with: crawler-factory build {job.session.id}"
        )
        say_left_over(job, standing_of(job), may_ask=False)
        raise
    if built:
        say(*(f"  {each.action} {each.name} {', '.join(each.changes)}".rstrip() for each in built.crawlers))
        say(*(f"{finding.level.capitalize()}: {finding.message}" for finding in built.findings))
    say_how_algolia_stands(job, may_ask=not as_json)
    if as_json:
        shown = built.model_dump(mode="json") if built else None
        result = {"session": job.session.id, "blueprint_version": version, "build": shown}
        print_json(result | algolia_as_json(job))
