"""Asks a site's real indices, and puts their hits in one order, as the local search does."""

from heapq import merge
from typing import Any

from crawler_factory.algolia import Account, SearchApi, targets_of
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.errors import Advice, NotFoundError
from crawler_factory.extract import LINK_TEXT, as_plain_text
from crawler_factory.job import Job
from crawler_factory.search.criteria import ATTRIBUTE_SIZE, Criteria
from crawler_factory.search.engine import across_indices
from crawler_factory.search.hits import title_of
from crawler_factory.search.rules import Rules

ALGOLIAS_ATTRIBUTE_SIZE = 1000


class LiveSearch:
    def __init__(self, job: Job, account: Account) -> None:
        self._api, blueprint = SearchApi.of(account), latest_blueprint(job.store)
        wanted = {each.name for each in targets_of(job, blueprint)} | {
            each.index_name for each in blueprint.categories if each.selected
        }
        self._searched = {
            name: [
                each for equal in Rules.model_validate(self._api.settings(name)).searched for each in equal
            ]
            for name in sorted(wanted & self._api.indices())
        }
        if not self._searched:
            raise NotFoundError(
                f"The application {account.app_id} has none of this site's indices.",
                Advice("Build or push first."),
            )
        self.has_link_text = any(LINK_TEXT in names for names in self._searched.values())

    def ask(self, query: str, *, link_text: bool) -> list[tuple[str, str]]:
        """The URL and the title of each hit. A test must not count in the site's analytics."""
        requests = [
            {"indexName": name, "query": query, "hitsPerPage": 10, "getRankingInfo": True, "analytics": False}
            | (
                {"restrictSearchableAttributes": [each for each in names if each != LINK_TEXT]}
                if not link_text and LINK_TEXT in names
                else {}
            )
            for name, names in self._searched.items()
        ]
        lists = (result["hits"] for result in self._api.search_each(requests))
        hits = merge(*lists, key=lambda hit: across_indices(_criteria(hit.get("_rankingInfo") or {}), hit))
        return [(str(hit.get("url")), title_of(as_plain_text(hit))) for hit in hits]


def _criteria(info: dict[str, Any]) -> Criteria:
    number, place = divmod(info.get("firstMatchedWord", 0), ALGOLIAS_ATTRIBUTE_SIZE)
    return Criteria(
        words=-info.get("words", 0),
        typo=info.get("nbTypos", 0),
        proximity=info.get("proximityDistance", 0),
        attribute=number * ATTRIBUTE_SIZE + place,
        exact=-info.get("nbExactWords", 0),
    )
