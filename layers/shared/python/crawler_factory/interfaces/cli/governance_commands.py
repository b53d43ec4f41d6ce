"""`audit`, `prune` and `webhook`."""

from collections.abc import Iterable
from typing import Annotated

import typer

lazy from crawler_factory.core.errors import CrawlerFactoryError
lazy from crawler_factory.core.settings import Settings
lazy from crawler_factory.interfaces.cli.opening import open_ports
lazy from crawler_factory.interfaces.cli.text import printable
lazy from crawler_factory.pipeline import Delivery, Webhooks
lazy from crawler_factory.runtime.local.ports import TENANT
lazy from crawler_factory.services import retention
lazy from crawler_factory.storage import Trail

Json = Annotated[bool, typer.Option("--json", help="Print JSON, an object a line.")]

webhook = typer.Typer(help="Have events sent to a program of yours.", no_args_is_help=True)


def audit(json: Json = False) -> None:
    """Print who edited, approved, built and deleted what, oldest first."""

    for entry in Trail(open_ports().table, TENANT).entries():
        cells = (f"{entry.at:%Y-%m-%d %H:%M:%S}", entry.who, entry.did, entry.session or "", entry.what)
        print(entry.model_dump_json() if json else "\t".join(map(printable, cells)))


def prune(
    older_than: Annotated[
        int | None, typer.Option(metavar="DAYS", min=0, max=36500, show_default="90")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the sessions.")] = False,
) -> None:
    """Remove the shards, saved pages, crawls and credentials of old sessions, if replaced or failed."""

    settings = Settings.from_environment()
    days = settings.retention_days if older_than is None else older_than
    for job in retention.outlived(open_ports(), TENANT, days, settings.cache):
        if not dry_run:
            retention.prune(job, cache=settings.cache)
        print(f"{job.session.id}\t{job.session.url}")


@webhook.command("set")
def set_endpoint(url: str) -> None:
    """Send events to this URL, and print the new secret that signs them."""
    print(_webhooks().set_endpoint(url, at_keyboard=True))


@webhook.command()
def remove() -> None:
    """Send no more events."""
    _webhooks().remove_endpoint()


@webhook.command()
def log(json: Json = False) -> None:
    """Print each event, and how each attempt to send it ended."""
    _print(_webhooks().deliveries(), json)


@webhook.command()
def retry(json: Json = False) -> None:
    """Send again the events that did not arrive."""

    _print(tried := list(_webhooks().retry()), json)
    if not all(delivery.delivered for delivery in tried):
        raise CrawlerFactoryError("The endpoint has still not taken every event.")


def _webhooks() -> Webhooks:

    return Webhooks(open_ports(), TENANT)


def _print(deliveries: Iterable[Delivery], as_json: bool) -> None:
    for each in deliveries:
        cells = (f"{each.at:%Y-%m-%d %H:%M:%S}", each.id, each.type, ", ".join(each.attempts))
        print(each.model_dump_json() if as_json else "\t".join(cells))
