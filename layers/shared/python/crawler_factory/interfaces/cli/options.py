"""The arguments and options that several commands take."""

import math
from pathlib import Path
from typing import Annotated

import typer


def _above_zero(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("it must be a number above 0")
    return value


Url = Annotated[str, typer.Argument(metavar="URL", help="A domain. With a path, only that sub-tree counts.")]
SessionId = Annotated[
    str, typer.Argument(metavar="SESSION", help="As `sessions` lists it, or an exported folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
Rate = Annotated[
    float | None,
    typer.Option(metavar="N", callback=_above_zero, help="Requests a second to one host.  [default: 8]"),
]
LinkMinutes = Annotated[
    float, typer.Option(metavar="N", callback=_above_zero, help="Pause after following links for this long.")
]
Seeds = Annotated[Path | None, typer.Option(metavar="FILE", help="More URLs of the site, as text or CSV.")]
Subdomains = Annotated[
    list[str] | None,
    typer.Option(
        "--subdomain", metavar="NAME", help="Cover this subdomain too, or `all` that are seen. Repeatable."
    ),
]
BasicAuth = Annotated[
    str | None,
    typer.Option(
        metavar="USER:PASSWORD", envvar="CRAWLER_FACTORY_BASIC_AUTH", help="Sent only to the origin typed."
    ),
]
Headers = Annotated[
    list[str] | None,
    typer.Option("--header", metavar="'NAME: VALUE'", help="Sent only to the origin typed. Repeatable."),
]
Plan = Annotated[
    str | None,
    typer.Option(help="Your Algolia plan: free, grow or premium.  [default: the last build's, or free]"),
]
