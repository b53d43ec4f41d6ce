"""Searches a session's crawl by keywords, as its indices at Algolia would."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crawler_factory.algolia import last_start
from crawler_factory.core.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.search.cache import engine_of
from crawler_factory.search.engine import Engine, Found, Query
from crawler_factory.search.filters import Filters
from crawler_factory.search.hits import Hit, Results, hit_of
from crawler_factory.search.words import words_of

CATEGORY = "in"
"""A filter such as `in:Products` chooses among the indices."""
VALUES_A_FACET = 10
WITHOUT_LINK_TEXT = ("link_text",)


def search(job: Job, query: str, cache: Path, limit: int = 10) -> list[Hit]:
    return search_with(job, query, cache, limit).hits


def search_with(
    job: Job,
    text: str,
    cache: Path,
    limit: int = 10,
    *,
    filters: Sequence[str] = (),
    link_text: bool | None = None,
    counts_facets: bool = False,
) -> Results:
    """Best first, one hit a page."""
    if not (words_of(text) or filters):
        raise UsageError("Give a word or two to search for.")
    query = Query(text, limit, Filters(filters), () if uses_link_text(job, link_text) else WITHOUT_LINK_TEXT)
    with engine_of(job, cache) as engine:
        names = _chosen_indices(engine, query.filters)
        hits = [hit_of(each.record, each.index.name, each.terms) for each in best_pages(engine, query, names)]
        return Results(hits=hits, facets=_facets(engine, query, names) if counts_facets else {})


def uses_link_text(job: Job, asked: bool | None = None) -> bool:
    """Algolia's crawler cannot supply it, so a session that has built crawlers goes without."""
    return not last_start(job) if asked is None else asked


def best_pages(engine: Engine, query: Query, names: list[str] | None = None) -> list[Found]:
    """Docs have a hit for each section, of which the page's best is kept."""
    pages: dict[str, Found] = {}
    for found in engine.search(replace(query, limit=2 * query.limit, by_page=True), names):
        pages.setdefault(str(found.record["url"]).partition("#")[0], found)
    return list(pages.values())[: query.limit]


def _chosen_indices(engine: Engine, filters: Filters) -> list[str]:
    by_name = {name.casefold(): name for name in engine.indices}
    wanted = filters.facets.pop(CATEGORY, by_name)
    if unknown := [name for name in wanted if name.casefold() not in by_name]:
        raise UsageError(
            f"No category is called {unknown[0][:80]!r}. There are: {', '.join(engine.indices)}."
        )
    facets = sorted({name for index in engine.indices.values() for name in index.rules.facets})
    if unknown := [name for name in filters.facets if name not in facets]:
        raise UsageError(f"{unknown[0]!r} is not a facet. There are: {', '.join([CATEGORY, *facets])}.")
    return [by_name[name.casefold()] for name in wanted]


def _facets(engine: Engine, query: Query, names: list[str]) -> dict[str, dict[str, int]]:
    facets: dict[str, Counter[str]] = defaultdict(Counter)
    speller = engine.speller()
    for name in names:
        counts = engine.indices[name].counts(query, speller)
        facets[CATEGORY] += Counter({name: counts.hits})
        for facet, values in counts.facets.items():
            facets[facet] += values
    return {name: dict(values.most_common(VALUES_A_FACET)) for name, values in facets.items() if values}
