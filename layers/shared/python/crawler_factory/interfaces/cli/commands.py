"""The commands and their options. Each imports its work late, so that `--help` answers at once."""

import shlex
import sys
from pathlib import Path
from typing import Annotated
lazy from importlib.metadata import version
lazy from importlib.util import find_spec

import typer

from crawler_factory.interfaces.cli import (
    algolia_commands,
    crawler_commands,
    drift_commands,
    governance_commands,
    practice_commands,
    review_commands,
    search_commands,
)
from crawler_factory.interfaces.cli.options import (
    BasicAuth,
    Headers,
    Json,
    LinkMinutes,
    Rate,
    Seeds,
    SessionId,
    Subdomains,
    Url,
    Yes,
)
lazy from crawler_factory.core.errors import UsageError
lazy from crawler_factory.core.settings import Settings
lazy from crawler_factory.fetching import set_stopped
lazy from crawler_factory.interfaces.cli import (
    crawling,
    demonstrating,
    discovering,
    exporting,
    reporting,
    serving,
)
lazy from crawler_factory.interfaces.cli.listing import list_sessions, list_urls
lazy from crawler_factory.interfaces.cli.opening import open_ports
lazy from crawler_factory.interfaces.mcp import create_server
lazy from crawler_factory.urls import host_of, parse_typed

app = typer.Typer(
    help="Type a domain; get a tested Algolia crawler and index for each kind of content on the site.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(review_commands.app, name="review")
app.add_typer(crawler_commands.app, name="crawlers")
app.add_typer(governance_commands.webhook, name="webhook")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(version("crawler-factory"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def discover(
    url: Url,
    yes: Yes = False,
    json: Json = False,
    rate: Rate = None,
    link_minutes: LinkMinutes = 10,
    seeds: Seeds = None,
    subdomains: Subdomains = None,
    basic_auth: BasicAuth = None,
    headers: Headers = None,
    allow_ai: Annotated[
        bool, typer.Option("--allow-ai", help="As the site's owner, waive its AI reservation.")
    ] = False,
) -> None:
    """Find a site's kinds of content, and learn an extractor for each."""

    discovering.start(
        url,
        job="discover",
        owner_allows_ai=allow_ai,
        yes=yes,
        as_json=json,
        rate=rate,
        link_seconds=link_minutes * 60,
        seeds=seeds,
        subdomains=subdomains,
        basic_auth=basic_auth,
        headers=headers,
    )


@app.command("map")
def map_site(
    url: Url,
    sitemaps_only: Annotated[bool, typer.Option("--sitemaps-only", help="Follow no links.")] = False,
    rate: Rate = None,
    link_minutes: LinkMinutes = 10,
    seeds: Seeds = None,
    subdomains: Subdomains = None,
    basic_auth: BasicAuth = None,
    headers: Headers = None,
) -> None:
    """Print every URL of a site, one a line."""

    discovering.start(
        url,
        job="map",
        yes=True,
        rate=rate,
        sitemaps_only=sitemaps_only,
        link_seconds=link_minutes * 60,
        seeds=seeds,
        subdomains=subdomains,
        basic_auth=basic_auth,
        headers=headers,
    )


@app.command()
def resume(session: SessionId, yes: Yes = False, json: Json = False) -> None:
    """Go on with a session from where it stopped."""

    discovering.resume(session, yes=yes, as_json=json)


@app.command()
def replay(
    session: SessionId,
    shards: Annotated[list[str] | None, typer.Argument(help="Their ids. By default, all.")] = None,
    json: Json = False,
) -> None:
    """Try a session's failed shards again, and only those."""

    discovering.replay(session, shards or [], as_json=json)


@app.command()
def sessions(json: Json = False) -> None:
    """List the sessions, newest first."""

    list_sessions(as_json=json)


@app.command()
def urls(
    session: SessionId,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
) -> None:
    """Print a session's URLs, each with its category."""

    list_urls(session, as_json=json, as_csv=csv)


@app.command()
def report(
    session: SessionId,
    json: Json = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, report-SESSION.html.")] = None,
    checklists: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own, as TOML.")] = None,
) -> None:
    """Write the evidence report: what the site has, and what it lacks."""

    reporting.report(session, as_json=json, out=out, checklists=checklists)


@app.command()
def crawl(
    session: SessionId,
    json: Json = False,
    rate: Rate = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after this many pages.")] = None,
    saved: Annotated[
        bool | None,
        typer.Option(
            "--saved/--fresh", help="Fetch only what the last crawl lacks or lost, or ask for every page."
        ),
    ] = None,
) -> None:
    """Run the selected categories' extractors here, and print the records."""

    crawling.crawl(session, as_json=json, rate=rate, limit=limit, from_saved=saved)


@app.command()
def export(
    session: SessionId,
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the files.")],
    format: Annotated[str, typer.Option(metavar="NAME", help="jsonl, parquet, warc or markdown.")] = "jsonl",
    since: Annotated[
        int | None, typer.Option(metavar="CRAWL", min=1, help="Only what has changed since that crawl.")
    ] = None,
    json: Json = False,
) -> None:
    """Write the latest crawl as files for other tools."""

    exporting.export(session, format, to, since, as_json=json)


for command in (*search_commands.COMMANDS, *algolia_commands.COMMANDS):
    app.command(command.__name__.strip("_").replace("_", "-"))(command)

app.command()(drift_commands.rediscover)


@app.command()
def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8480,
) -> None:
    """Serve the dashboard and the HTTP API to this machine."""

    serving.serve(port)


@app.command()
def mcp() -> None:
    """Serve an AI agent over standard input and output. It cannot build or delete."""

    if not find_spec("mcp"):
        # With our own Python, whose pip knows the package already and so looks up only what it lacks.
        install = f"{shlex.quote(sys.executable)} -m pip install 'crawler-factory[mcp]'"
        raise UsageError(f"This needs the `mcp` extra: {install}")

    create_server(Settings.from_environment()).run()


app.command()(governance_commands.audit)
app.command()(governance_commands.prune)


@app.command()
def stop_host(
    host: str, undo: Annotated[bool, typer.Option("--undo", help="Let traffic go again.")] = False
) -> None:
    """Stop all traffic to one host, from every session."""

    set_stopped(open_ports().table, host_of(parse_typed(host).url), stopped=not undo)


@app.command()
def demo(json: Json = False) -> None:
    """Run the main job on a small sample site, served on this machine."""

    demonstrating.demo(as_json=json)


app.command()(practice_commands.sample_shop)
app.command()(practice_commands.stand_in)
