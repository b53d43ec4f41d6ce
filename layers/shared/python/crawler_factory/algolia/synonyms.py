"""Keeps an index's synonyms as a person set them here, and leaves those made at Algolia alone."""

from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.edits import fingerprint
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.search_api import SearchApi

UNFINISHED = "?"


def synonyms_differ(crawler: Crawler, made: MadeForSite) -> bool:
    return set(made.synonyms.get(crawler.name, [])) != _by_id(crawler).keys()


def write_synonyms(crawler: Crawler, search: SearchApi, ledger: Ledger, made: MadeForSite) -> None:
    if not synonyms_differ(crawler, made):
        return
    wanted, earlier = _by_id(crawler), set(made.synonyms.get(crawler.name, [])) - {UNFINISHED}
    made.synonyms[crawler.name] = sorted({*earlier, *wanted, UNFINISHED})
    ledger.save(made)
    if wanted:
        search.save_synonyms(crawler.name, wanted)
    for id in sorted(earlier - wanted.keys()):
        search.delete_synonym(crawler.name, id)
    made.synonyms[crawler.name] = sorted(wanted)
    ledger.save(made)


def _by_id(crawler: Crawler) -> dict[str, list[str]]:
    return {f"crawler-factory-{fingerprint(words)}": words for words in crawler.synonyms}
