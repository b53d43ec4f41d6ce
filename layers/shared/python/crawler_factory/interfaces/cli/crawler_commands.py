"""`crawlers ...`: the commands and their options."""

from typing import Annotated, Any, Literal

import typer

from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.options import Json, SessionId
from crawler_factory.interfaces.cli.text import print_json, printable, say
lazy from crawler_factory.algolia import Action, Outcome, RunControl
lazy from crawler_factory.interfaces.cli.opening import is_folder, open_job, open_ports
lazy from crawler_factory.runtime.local.ports import TENANT
lazy from crawler_factory.services import builds

app = typer.Typer(help="List and run your Algolia crawlers.", no_args_is_help=True, rich_markup_mode=None)

One = Annotated[str, typer.Argument(metavar="CRAWLER", help="Its name or id.")]
Some = Annotated[list[str], typer.Argument(metavar="CRAWLER...", help="Their names or ids.")]
Confirm = Annotated[str | None, typer.Option(metavar="TEXT", help="What you would be asked to type.")]
ACTIONS: dict[Action, str] = {
    "crawl": "Crawl now.",
    "pause": "Pause the crawl and the schedule.",
    "resume": "Go on after a pause.",
    "stop": "Pause: Algolia has no stop.",
    "recrawl": "Crawl now, discarding a blocked crawl.",
    "retry-failed": "Crawl again if any URL failed: Algolia does not list which.",
}


def _control() -> RunControl:

    return builds.run_control(open_ports(), TENANT)


def _show(rows: list[Any], columns: tuple[str, ...], as_json: bool) -> None:
    if as_json:
        return print_json([row.model_dump(mode="json") for row in rows])
    cells = [
        ["" if (value := getattr(row, name)) is None else printable(value) for name in columns]
        for row in rows
    ]
    lines = [[name.replace("_", " ").capitalize() for name in columns], *cells]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths, strict=True)).rstrip())


def _report(outcomes: list[Outcome], as_json: bool) -> None:
    _show(outcomes, ("crawler", "message"), as_json)
    raise typer.Exit(Exit.DONE if all(outcome.ok for outcome in outcomes) else Exit.FAILED)


@app.command("list")
def list_crawlers(
    name: Annotated[str, typer.Option(help="Only those with this in their name.")] = "",
    state: Literal["idle", "running", "paused", "failed", "done"] | None = None,
    page: Annotated[int, typer.Option(min=1, help="Of 100 each.")] = 1,
    json: Json = False,
) -> None:
    """List every crawler, whoever made it, with its run state."""
    with _control() as control:
        found = control.page(page, 100, name=name, state=state)
    _show(found.crawlers, ("name", "state", "source", "last_ended", "problem"), json)
    if found.total > page * 100:
        say(f"There are {found.total:,} in all. Add --page {page + 1} for more.")


def _add_action(action: Action, about: str) -> None:
    @app.command(action, help=about)
    def act(crawlers: Some, json: Json = False) -> None:
        with _control() as control:
            _report(control.act(action, crawlers), json)


for _action, _about in ACTIONS.items():
    _add_action(_action, _about)


@app.command()
def delete(
    crawlers: Some,
    confirm: Confirm = None,
    with_indices: Annotated[
        bool, typer.Option("--with-indices", help="Also our indices that no other crawler writes to.")
    ] = False,
    json: Json = False,
) -> None:
    """Delete crawlers, after a typed confirmation."""
    with _control() as control:
        typed = confirm or typer.prompt(
            f"To delete, type: {printable(control.confirmation(crawlers))}\n", err=True
        )
        _report(control.delete(crawlers, typed, with_indices=with_indices), json)


@app.command("delete-index")
def delete_index(
    session: SessionId, index: Annotated[str, typer.Argument(help="Its name.")], confirm: Confirm = None
) -> None:
    """Delete a pushed index that the blueprint no longer has."""

    with open_job(session, offline=is_folder(session)) as job:
        typed = confirm or typer.prompt(f"To delete, type: {printable(index)}\n", err=True)
        builds.delete_index(job, index, typed)
    say(f"Deleted {index}.")


@app.command()
def stats(crawler: One, json: Json = False) -> None:
    """Count the latest crawl's URLs by outcome."""
    with _control() as control:
        _show(control.url_stats(crawler), ("count", "status", "in_words"), json)


@app.command()
def logs(
    crawler: One, log: Annotated[str | None, typer.Argument(help="A crawl's id.")] = None, json: Json = False
) -> None:
    """List the latest crawls, or print one's log file."""
    with _control() as control:
        if log:
            return print(*map(printable, control.log_file(crawler, log).splitlines()), sep="\n")
        _show(control.logs(crawler), ("id", "started", "ended", "done", "skipped", "failed"), json)


@app.command()
def config(crawler: One) -> None:
    """Print a crawler's config as JSON, with its keys hidden."""
    with _control() as control:
        print_json(control.config(crawler))


@app.command()
def test(crawler: One, url: str) -> None:
    """Have Algolia extract one URL, and print the records as JSON."""
    with _control() as control:
        print_json(control.test(crawler, url).model_dump())


@app.command()
def schedule(
    crawler: One, when: Annotated[str | None, typer.Argument(help="As `every 1 day at 3:00 am`.")] = None
) -> None:
    """Print a crawler's schedule, or set it."""
    with _control() as control:
        if when:
            control.set_schedule(crawler, when)
        print(printable(control.config(crawler).get("schedule", "none")))
