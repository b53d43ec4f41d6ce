"""Asks queries whose answer is known, and says why each miss was one."""

from collections import defaultdict
from collections.abc import Callable

from crawler_factory.check.queries import Known
from crawler_factory.crawl import Miss, Score, SearchTest
from crawler_factory.search import WITHOUT_LINK_TEXT, Engine, Query, best_pages, title_of
from crawler_factory.urls import without_index_file

HITS_LOOKED_AT = 10
MOST_MISSES = 100

Ask = Callable[[Known], list[tuple[str, str]]]
"""Gives the URL and the title of each hit, best first."""


def asking_here(engine: Engine, *, link_text: bool) -> Ask:
    def ask(known: Known) -> list[tuple[str, str]]:
        ignored = () if link_text and known.may_use_link_text else WITHOUT_LINK_TEXT
        hits = best_pages(engine, Query(known.query, HITS_LOOKED_AT, ignored=ignored))
        return [(str(each.record["url"]), title_of(each.record)) for each in hits]

    return ask


def run_search_test(
    queries: list[Known], ask: Ask, has_records: Callable[[str], bool], *, link_text: bool
) -> SearchTest:
    results: dict[str, list[bool]] = defaultdict(list)
    misses = []
    for known in queries:
        hits = ask(known)
        pages = list(dict.fromkeys(page_of(url) for url, _ in hits))
        results[known.kind].append(pages[:1] == [page_of(known.url)])
        if not results[known.kind][-1]:
            cause = (
                _cause(known, hits, pages) if has_records(page_of(known.url)) else "Its page has no record."
            )
            misses.append(
                Miss(
                    kind=known.kind,
                    query=known.query,
                    expected=known.url,
                    got=hits[0][0] if hits else None,
                    cause=cause,
                )
            )
    overall = _score([each for some in results.values() for each in some])
    kinds = {kind: _score(some) for kind, some in results.items()}
    return SearchTest(**dict(overall), kinds=kinds, misses=misses[-MOST_MISSES:], link_text=link_text)


def page_of(url: str) -> str:
    return without_index_file(url.partition("#")[0])


def _score(results: list[bool]) -> Score:
    return Score(queries=len(results), first=round(sum(results) / len(results), 3) if results else None)


def _cause(known: Known, hits: list[tuple[str, str]], pages: list[str]) -> str:
    if (wanted := page_of(known.url)) in pages:
        if any(page_of(url) == wanted and title == hits[0][1] for url, title in hits):
            return "Another page has the same title."
        return f"Other pages match as well or better. It is hit {pages.index(wanted) + 1}."
    if len(pages) >= HITS_LOOKED_AT:
        return "Many pages match these words."
    return (
        "Its records do not have these words. A synonym may help."
        if known.kind in ("link", "yours")
        else "The extractor left these words out."
    )
