"""`search`."""

from crawler_factory.core.settings import Settings
from crawler_factory.crawl import search
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json, printable, say


def print_hits(session: str, query: str, *, as_json: bool, limit: int) -> None:
    hits = search(open_job(session), query, Settings.from_environment().cache, limit)
    if as_json:
        return print_json([hit.model_dump() for hit in hits])
    for hit in hits:
        print(
            *map(printable, (f"{hit.title} ({hit.category})", f"  {hit.url}", f"  {hit.snippet}", "")),
            sep="\n",
        )
    if not hits:
        say("Nothing matches.")
