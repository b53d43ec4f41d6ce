"""`sample-shop` and `stand-in`: something to practise on, with no site and no account."""

import json
import threading
from typing import Annotated

import typer

from crawler_factory.core.errors import CrawlerFactoryError
lazy from crawler_factory.algolia import PLANS, VARIABLES
lazy from crawler_factory.testing import StandIn, sample_site_in_a_thread
lazy from crawler_factory.urls import origin_of, parse_typed


def sample_shop(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8481,
) -> None:
    """Serve a made-up tea shop to this machine, until Ctrl-C."""

    try:
        with sample_site_in_a_thread(port) as origin:
            print(origin, flush=True)
            threading.Event().wait()
    except OSError as error:
        raise CrawlerFactoryError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None


def stand_in(
    sites: Annotated[
        list[str] | None, typer.Option("--site", metavar="ORIGIN", help="One that it may crawl.")
    ] = None,
    publish_seconds: Annotated[
        float, typer.Option(metavar="N", min=0, help="How long settings take on a filled index.")
    ] = 0,
    plan: Annotated[str, typer.Option(help="Whose limits it has: free, grow or premium.")] = "free",
) -> None:
    """Serve a stand-in for Algolia until Ctrl-C. It first prints the variables that lead to it, as JSON."""

    if plan not in PLANS:
        raise typer.BadParameter(f"the plans are {', '.join(PLANS)}")
    with StandIn([origin_of(parse_typed(site).url) for site in sites or []]) as algolia:
        limits, indices = PLANS[plan], algolia.indices
        indices.allowance, indices.publishing_seconds = limits.indices, publish_seconds
        indices.most_records, indices.most_crawled_urls = (
            (limits.records if limits.blocks else None),
            limits.crawls,
        )
        values = [algolia.account.app_id, *algolia.account.revealed_keys()]
        variables = dict(zip(VARIABLES, values, strict=True)) | {"CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}
        print(json.dumps(variables), flush=True)
        threading.Event().wait()
