"""Finds the crawlers that our creates made. Algolia may take two of one name, so there can be several.

A create whose reply was lost leaves one that the ledger does not know. Machines that build at once each make
their own. The first is the one that stays.
"""

from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.ledger import MadeCrawler
from crawler_factory.algolia.outside_changes import fingerprint
from crawler_factory.algolia.wanted import Json


def signature_of(config: Json) -> str:
    return fingerprint([(each["indexName"], each.get("pathsToMatch")) for each in config.get("actions", [])])


def first_twin(api: CrawlerApi, made: MadeCrawler) -> str | None:
    return next(iter(_twins(api, made, api.crawlers(made.name))), None)


def spare_twins(api: CrawlerApi, made: MadeCrawler) -> list[str]:
    """Those made after the one in use. Their own machines delete them, unless they were killed first."""
    namesakes = api.crawlers(made.name)
    twins = _twins(api, made, namesakes) if len(namesakes) > 1 else []
    return twins[twins.index(made.id) + 1 :] if made.id in twins else []


def _twins(api: CrawlerApi, made: MadeCrawler, namesakes: list[Json]) -> list[str]:
    """Oldest first. The name alone could be anybody's."""
    created = [
        (live.get("createdAt", ""), listed["id"])
        for listed in namesakes
        if (live := api.find(listed["id"])) and signature_of(live["config"]) == made.signature
    ]
    return [id for _, id in sorted(created)]
