"""The options of `rediscover`."""

from typing import Annotated

import typer

from crawler_factory.interfaces.cli.options import Json, Plan, Rate
lazy from crawler_factory.interfaces.cli import rediscovering


def rediscover(
    session: Annotated[str | None, typer.Argument(metavar="SESSION", help="As `sessions` lists it.")] = None,
    json: Json = False,
    rate: Rate = None,
    approve: Annotated[bool, typer.Option("--approve", help="Apply the repair last shown.")] = False,
    rollback: Annotated[bool, typer.Option("--rollback", help="Undo the latest repair.")] = False,
    due: Annotated[bool, typer.Option("--due", help="Take every site that is due. For cron.")] = False,
    plan: Plan = None,
) -> None:
    """Discover a site again, report what has changed, and propose the repair."""

    if approve + rollback + due > 1:
        raise typer.BadParameter("give only one of --approve, --rollback and --due")
    if due == (session is not None):
        raise typer.BadParameter("give either a SESSION or --due")
    if session is None:
        return rediscovering.look_at_those_due(as_json=json, rate=rate)
    if approve:
        act = rediscovering.approve
    else:
        act = rediscovering.roll_back if rollback else rediscovering.look_again
    act(session, as_json=json, rate=rate, plan=plan)
