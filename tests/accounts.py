"""Points a command line at a stand-in for Algolia."""

from contextlib import contextmanager

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.testing.stand_in.server import StandIn


@contextmanager
def stand_in_for(cli, *origins, keys=4):
    with StandIn(list(origins)) as algolia:
        values = [algolia.account.app_id, *algolia.account.revealed_keys()]
        cli.env |= dict(zip(VARIABLES[:keys], values, strict=False)) | {
            "CRAWLER_FACTORY_ALGOLIA_URL": algolia.url
        }
        yield algolia


def writes_to(algolia):
    """Since the last time that this was asked."""
    reads = ("/test", "/browse", "/queries")
    calls = [call for call in algolia.calls if not (call.startswith("GET") or call.endswith(reads))]
    algolia.calls.clear()
    return calls
