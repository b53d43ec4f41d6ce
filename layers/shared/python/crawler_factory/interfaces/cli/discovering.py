"""`discover`, `map` and `resume`."""

import os
import sys
from pathlib import Path
from typing import Any

import typer

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.gap import fold_gaps
from crawler_factory.core.session import DEFAULT_RATE, Options
from crawler_factory.core.wording import counted
from crawler_factory.discovery import Inventory, read_seed_file
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.opening import open_job, open_ports
from crawler_factory.interfaces.cli.results import print_blueprint
from crawler_factory.interfaces.cli.terminal import Terminal
from crawler_factory.interfaces.cli.text import finding_lines, gap_lines, say
from crawler_factory.job import Job
from crawler_factory.runtime.local.ports import TENANT
from crawler_factory.runtime.local.runner import Watcher, run
from crawler_factory.services import sessions
lazy from crawler_factory.crawl import last_check
lazy from crawler_factory.interfaces.cli.rediscovering import look_again


def start(
    url: str,
    *,
    yes: bool,
    as_json: bool = False,
    rate: float | None,
    seeds: Path | None,
    subdomains: list[str] | None,
    basic_auth: str | None,
    headers: list[str] | None,
    **options: Any,
) -> None:
    chosen = Options(rate=rate or DEFAULT_RATE, subdomains=subdomains or [], **options)
    seed_list = read_seed_file(seeds) if seeds else []
    headers = headers or os.environ.get("CRAWLER_FACTORY_HEADER", "").splitlines()
    job = sessions.start(
        open_ports(),
        TENANT,
        url,
        chosen,
        seeds=seed_list,
        basic_auth=basic_auth,
        headers=headers,
        at_keyboard=True,
    )
    with job:
        raise typer.Exit(carry_out(job, yes=yes, as_json=as_json))


def resume(session: str, *, yes: bool, as_json: bool) -> None:
    with open_job(session) as job:
        if job.session.earlier:
            return look_again(job.session.earlier[-1], as_json=as_json, rate=None, plan=None, begun=job)
        raise typer.Exit(carry_out(job, yes=yes or job.session.options.job == "map", as_json=as_json))


def replay(session: str, shards: list[str], *, as_json: bool) -> None:
    with open_job(session) as job:
        failed = sessions.replay(job, shards)
        say(f"Trying {counted(len(failed), 'failed shard')} again." if failed else "No shard has failed.")
        say(*gap_lines(fold_gaps(gap for shard in failed for gap in shard.gaps)))
        raise typer.Exit(carry_out(job, yes=True, as_json=as_json, resume=False))


def carry_out(job: Job, *, yes: bool, as_json: bool, resume: bool = True) -> Exit:
    """Take the session as far as it goes, and print its result."""
    run_here(job, Terminal(asks=not yes), resume=resume)
    if job.session.status == "cancelled":
        say("Cancelled.")
        return Exit.FAILED
    inventory = Inventory.of(job)
    if job.session.options.job == "map":
        _print_map(job, inventory)
    else:
        _say_findings(job)
        print_blueprint(job, _next_steps(job, inventory), as_json=as_json)
    return Exit.INCOMPLETE if sessions.is_incomplete(job) else Exit.DONE


def _say_findings(job: Job) -> None:

    report = last_check(job.store)
    for finding in report.serious if report else ():
        say(*finding_lines(finding, job.session.id))


def _next_steps(job: Job, inventory: Inventory) -> dict[str, str]:
    name = job.session.id
    if sessions.saw_an_outage(job):
        return {f"resume {name}": "look again, once the site is itself"}
    steps = {f"resume {name}": "follow more links"} if inventory.paused else {}
    if any(gap.kind == "few_samples" for gap in sessions.gaps_of(job)):
        steps.setdefault(f"resume {name}", "read more samples, to be surer of the types")
    steps[f"crawl {name} --limit 20"] = "see the records"
    steps[f"review {name} --help"] = "change the categories"
    steps[f"build {name} --dry-run"] = "write each crawler's config; without --dry-run, create them"
    steps[f"check {name}"] = "do this next: crawl the whole site, check its records and test its search"
    return steps


def run_here(job: Job, watcher: Watcher, *, resume: bool = True) -> None:
    how_to_resume = f"Go on with: crawler-factory resume {job.session.id}"
    try:
        run(job, watcher, resume=resume)
    except KeyboardInterrupt, typer.Abort:
        say("", f"Stopped, with progress saved. {how_to_resume}")
        raise KeyboardInterrupt from None
    except CrawlerFactoryError as error:
        if job.session.status != "failed":
            error.add_note(how_to_resume)
        raise


def _print_map(job: Job, inventory: Inventory) -> None:
    for _, text in inventory.texts():
        sys.stdout.buffer.write(text)
    sys.stdout.flush()
    size = ("At least " if inventory.paused else "") + counted(inventory.url_count, "URL")
    say(f"{size} in session {job.session.id}. {inventory.coverage.in_words()}", *gap_lines(inventory.gaps))
