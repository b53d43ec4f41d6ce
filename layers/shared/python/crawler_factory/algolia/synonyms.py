"""Keeps an index's synonyms as a person set them here, and leaves those made at Algolia alone."""

from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.outside_changes import fingerprint
from crawler_factory.algolia.search_api import SearchApi

UNFINISHED = "?"

Synonyms = list[list[str]]


def synonyms_differ(index: str, synonyms: Synonyms, made: MadeForSite) -> bool:
    return set(made.synonyms.get(index, [])) != _by_id(synonyms).keys()


def write_synonyms(
    index: str, synonyms: Synonyms, search: SearchApi, ledger: Ledger, made: MadeForSite
) -> None:
    if not synonyms_differ(index, synonyms, made):
        return
    wanted, earlier = _by_id(synonyms), set(made.synonyms.get(index, [])) - {UNFINISHED}
    made.synonyms[index] = sorted({*earlier, *wanted, UNFINISHED})
    ledger.save(made)
    if wanted:
        search.save_synonyms(index, wanted)
    for id in sorted(earlier - wanted.keys()):
        search.delete_synonym(index, id)
    made.synonyms[index] = sorted(wanted)
    ledger.save(made)


def _by_id(synonyms: Synonyms) -> dict[str, list[str]]:
    return {f"crawler-factory-{fingerprint(words)}": words for words in synonyms}
