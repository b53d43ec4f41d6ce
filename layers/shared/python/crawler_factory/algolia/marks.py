"""Ownership as Algolia keeps it: each index of ours says so in its `userData`, and names its crawler."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

from pydantic import ValidationError

from crawler_factory.algolia.calls import AlgoliaError, side_by_side
from crawler_factory.algolia.ledger import MadeCrawler, MadeForSite
from crawler_factory.algolia.outside_changes import Written
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import UNFINISHED
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.core.model import Model

Json = dict[str, Any]
PLACE = "crawlerFactory"
LARGEST_USER_DATA = 32_000
"""Bytes. Algolia warns that more may break the index's search."""
MOST_SYNONYMS = 500
"""In a mark. With more, it calls their write unfinished, so that another machine writes them all again."""


class Mark(Model):
    """It holds names and fingerprints, and no key."""

    format: Literal[1] = 1
    site: str
    index: str
    """A copy of the index, such as a crawl's temporary one, has the mark but not this name."""
    serial: int
    search_key_mark: str
    crawlers: dict[str, MadeCrawler]
    settings: Written
    synonyms: list[str]
    pushed: bool

    @classmethod
    def of(cls, made: MadeForSite, index: str) -> Mark:
        synonyms = made.synonyms.get(index, [])
        return cls(
            site=made.site,
            index=index,
            serial=made.serials.get(index, 0),
            search_key_mark=made.mark,
            crawlers={
                key: each.model_copy(update={"session": ""})
                for key, each in made.crawlers.items()
                if index in each.index_names
            },
            settings=made.indices[index],
            synonyms=[*synonyms[:MOST_SYNONYMS], UNFINISHED] if synonyms[MOST_SYNONYMS:] else synonyms,
            pushed=index in made.pushed,
        )

    def enter_in(self, made: MadeForSite) -> None:
        """Unless the ledger has got further, as it may have while Algolia publishes."""
        if self.serial <= made.serials.get(self.index, 0) and self.index in made.indices:
            return
        made.mark, made.serials[self.index] = self.search_key_mark, self.serial
        made.indices[self.index], made.synonyms[self.index] = self.settings, self.synonyms
        made.pushed = (made.pushed | {self.index}) if self.pushed else (made.pushed - {self.index})
        for key, crawler in self.crawlers.items():
            made.crawlers[key] = crawler.model_copy(
                update={"session": made.crawlers.get(key, crawler).session}
            )


def mark_in(settings: Json, index: str) -> Mark | None:
    data = settings.get("userData")
    if (
        not (isinstance(data, dict) and isinstance(stored := data.get(PLACE), dict))
        or stored.get("index") != index
    ):
        return None
    try:
        return Mark.model_validate(stored)
    except ValidationError:
        raise CrawlerFactoryError(
            f"The index {index} was marked by a newer Crawler Factory, so upgrade this one."
        ) from None


def marks_on(search: SearchApi, indices: Iterable[str]) -> list[Mark]:
    """A key may be barred from other people's indices."""

    def read(index: str) -> Mark | None:
        try:
            return mark_in(search.settings(index), index)
        except AlgoliaError as error:
            if error.status != 403:
                raise
            return None

    return sorted(filter(None, side_by_side(read, indices)), key=lambda mark: mark.serial)


def recall(made: MadeForSite, search: SearchApi, indices: Iterable[str]) -> None:
    """Brings the ledger up to what any machine has done."""
    for mark in marks_on(search, indices):
        if mark.site == made.site:
            mark.enter_in(made)


def marked(made: MadeForSite, index: str, live: Json) -> Json:
    """The setting that brings the index's mark up to date, or nothing if it is. Others' data stays."""
    was = mark_in(live, index)
    if was and was.model_copy(update={"serial": made.serials.get(index, 0)}) == Mark.of(made, index):
        return {}
    made.serials[index] = max(made.serials.get(index, 0), was.serial if was else 0) + 1
    others = live.get("userData") or {}
    kept = others if isinstance(others, dict) else {"earlier": others}
    data = kept | {PLACE: Mark.of(made, index).model_dump(mode="json")}
    if len(json.dumps(data)) > LARGEST_USER_DATA:
        raise CrawlerFactoryError(
            f"The userData of {index} has no room for our mark within Algolia's 32 kB.",
            Advice("Make it smaller at Algolia."),
        )
    return {"userData": data}


def search_key_label(made: MadeForSite) -> str:
    return f"Crawler Factory: search {made.site} ({made.mark})"


def built_by_the_first_release(made: MadeForSite, search: SearchApi) -> set[str]:
    """It marked no index, but described a search key by the site's name, and listed them all on it."""
    with suppress(AlgoliaError):  # Only an admin key may list keys.
        for key in search.api_keys():
            label = rf"Crawler Factory: search {re.escape(made.site)} \(([0-9a-f]{{12}})\)"
            if found := re.fullmatch(label, key.get("description", "")):
                made.mark = found[1]
                return set(key.get("indexes", []))
    return set()
