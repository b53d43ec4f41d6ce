"""A search as a front end asks for it: by keywords, or by meaning too."""

from collections.abc import Sequence
from pathlib import Path

from crawler_factory.core.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.search.hits import Results
from crawler_factory.search.hybrid import hybrid_search
from crawler_factory.search.searching import search_with


def search_as_asked(
    job: Job,
    text: str,
    cache: Path,
    limit: int,
    *,
    hybrid: bool,
    model: str | None,
    filters: Sequence[str] = (),
    link_text: bool | None = None,
    counts_facets: bool = False,
) -> Results:
    """`model` is the embedding model, which only a hybrid search needs."""
    if not hybrid:
        return search_with(
            job, text, cache, limit, filters=filters, link_text=link_text, counts_facets=counts_facets
        )
    if filters:
        raise UsageError("A hybrid search takes no filters.")
    return Results(hits=hybrid_search(job, text, cache, model, limit))
