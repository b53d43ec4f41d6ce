"""The options of the commands that fill Algolia: `build`, `apply`, `import`, `push` and `search-box`."""

from pathlib import Path
from typing import Annotated

import typer

from crawler_factory.interfaces.cli.options import Json, Plan, Rate, SessionId, Yes
lazy from crawler_factory.algolia import BuildOptions
lazy from crawler_factory.interfaces.cli import applying, pushing
lazy from crawler_factory.interfaces.cli.building import create_crawlers, write_configs
lazy from crawler_factory.interfaces.cli.opening import open_job

DryRun = Annotated[bool, typer.Option("--dry-run", help="Only work the configs out. Needs no account.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Discard edits made at Algolia.")]
Adopt = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Take over this crawler, which is not ours. Repeatable."),
]
To = Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the files.")]


def build(
    session: SessionId,
    dry_run: DryRun = False,
    yes: Yes = False,
    json: Json = False,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where --dry-run writes.")] = Path("crawlers"),
    plan: Plan = None,
    schedule: Annotated[
        str | None,
        typer.Option(help="daily, weekly, monthly or none.  [default: the last build's, or one that fits]"),
    ] = None,
    one_crawler: Annotated[
        bool | None,
        typer.Option("--one-crawler/--crawler-each", help="One for all the indices, or one for each."),
    ] = None,
    overwrite: Overwrite = False,
    adopt: Adopt = None,
) -> None:
    """Create an Algolia crawler and index for each selected category."""

    options = BuildOptions(
        plan=plan, schedule=schedule, one_crawler=one_crawler, overwrite=overwrite, adopt=adopt or []
    )
    if dry_run:
        write_configs(open_job(session), options, out, as_json=json)
    else:
        create_crawlers(open_job(session), options, yes=yes, as_json=json)


def apply(
    folder: Annotated[Path, typer.Argument(help="As `review SESSION export` or `import` wrote it.")],
    dry_run: DryRun = False,
    yes: Yes = False,
    json: Json = False,
    overwrite: Overwrite = False,
    adopt: Adopt = None,
) -> None:
    """Build from a folder alone, on any machine."""

    applying.apply(
        folder, BuildOptions(overwrite=overwrite, adopt=adopt or []), dry_run=dry_run, yes=yes, as_json=json
    )


def import_(
    file: Annotated[
        str, typer.Argument(help="A `new Crawler({...})` file, a DocSearch config, or a live crawler's name.")
    ],
    to: To,
    json: Json = False,
) -> None:
    """Bring an existing crawler into a folder."""

    applying.import_crawler(file, to, as_json=json)


def push(
    session: SessionId,
    yes: Yes = False,
    json: Json = False,
    plan: Plan = None,
    rate: Rate = None,
    allow_loss: Annotated[
        bool,
        typer.Option(
            "--allow-loss", help="Even if an index would lose 30% of its records, or a small one 80%."
        ),
    ] = False,
    publish_private: Annotated[
        bool, typer.Option("--publish-private", help="Even if the site was read with credentials.")
    ] = False,
) -> None:
    """Send the latest crawl to Algolia's indices, with no crawler there."""

    pushing.push(
        session,
        yes=yes,
        as_json=json,
        plan=plan,
        allow_loss=allow_loss,
        publish_private=publish_private,
        rate=rate,
    )


def search_box(session: SessionId, to: To) -> None:
    """Write a search page for the indices that were built or pushed."""

    pushing.write_search_box(session, to)


COMMANDS = (build, apply, import_, push, search_box)
