"""The options of `check`, `search` and `compare`."""

from pathlib import Path
from typing import Annotated

import typer

from crawler_factory.interfaces.cli.options import Json, Rate, SessionId
lazy from crawler_factory.interfaces.cli import applying, checking
lazy from crawler_factory.interfaces.cli.searching import print_hits


def check(
    session: SessionId,
    json: Json = False,
    rate: Rate = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Learn extractors again, where that makes it better.")
    ] = False,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own: a query and its URL a line.")
    ] = None,
    floor: Annotated[
        float | None, typer.Option(metavar="SHARE", min=0, max=1, help="Exit 3 if fewer come first.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Ask the indices at Algolia.")] = False,
) -> None:
    """Examine the records of the whole site, and test its search."""

    checking.check(session, as_json=json, rate=rate, fix=fix, queries=queries, floor=floor, live=live)


def search(
    session: SessionId,
    query: list[str],
    json: Json = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most hits to show.")] = 10,
    filters: Annotated[
        list[str] | None,
        typer.Option("--filter", help="Such as brand:Acme, 'price<20' or in:Blog. Repeatable."),
    ] = None,
    link_text: Annotated[
        bool | None,
        typer.Option(
            "--link-text/--no-link-text",
            help="Search what links call a page.  [default: unless crawlers are built]",
        ),
    ] = None,
    hybrid: Annotated[bool, typer.Option("--hybrid", help="Search by meaning too.")] = False,
) -> None:
    """Search the records of the latest `crawl`, as the indices at Algolia would."""

    print_hits(
        session,
        " ".join(query),
        as_json=json,
        limit=limit,
        filters=filters or [],
        link_text=link_text,
        hybrid=hybrid,
    )


def compare(
    session: SessionId,
    crawler: Annotated[
        str, typer.Argument(help="A file or a live crawler, as `import` takes, or an imported folder.")
    ],
    json: Json = False,
    rate: Rate = None,
) -> None:
    """Run another crawler on the site, and compare its records and search with ours."""

    applying.compare(session, crawler, as_json=json, rate=rate)


COMMANDS = (check, search, compare)
