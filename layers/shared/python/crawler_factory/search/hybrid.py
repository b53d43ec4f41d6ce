"""Keywords and meaning together, with a passage to cite for each hit."""

from collections import defaultdict
from pathlib import Path

from crawler_factory.core.errors import Advice, CrawlerFactoryError, UsageError
from crawler_factory.job import Job
from crawler_factory.search.cache import engine_of
from crawler_factory.search.engine import Found, Query
from crawler_factory.search.hits import Citation, Hit, hit_of
from crawler_factory.search.rules import Record
from crawler_factory.search.searching import WITHOUT_LINK_TEXT, best_pages, uses_link_text
from crawler_factory.search.words import words_of

CHUNKS, PAGES = 60, 20
EVENNESS = 10
"""Reciprocal rank fusion's constant: the higher it is, the less a first place counts."""
PARTIAL_MATCH = 0.25
"""The weight of a hit that lacks some of the words."""
QUOTED = 400


def hybrid_search(job: Job, text: str, cache: Path, model: str | None, limit: int = 10) -> list[Hit]:
    """A page that has the query's words side by side stays on top, so that no exact search gets worse."""
    if not words_of(text):
        raise UsageError("Give a word or two to search for.")
    if not model:
        advice = (
            "Set CRAWLER_FACTORY_EMBEDDING_MODEL to a folder, or to a name such as "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
        raise UsageError("No embedding model is named.", Advice(advice))
    try:
        from crawler_factory.search.meaning import nearest_chunks
    except ImportError as error:
        advice = "In the project's folder, run `pip install '.[hybrid]'`."
        raise CrawlerFactoryError(
            f"Hybrid search needs {error.name}, which is not installed.", Advice(advice)
        ) from None
    hits: dict[str, Hit] = {}
    scores: dict[str, float] = defaultdict(float)
    with engine_of(job, cache) as engine:
        query = Query(text, PAGES, ignored=() if uses_link_text(job) else WITHOUT_LINK_TEXT)
        for place, found in enumerate(best_pages(engine, query)):
            hit = hit_of(found.record, found.index.name, found.terms)
            hits[page := hit.url.partition("#")[0]] = hit
            scores[page] = _weight(found) / (EVENNESS + place) + (PAGES - place) * _is_a_phrase(found)
    chunks: dict[str, Record] = {}
    for chunk in nearest_chunks(job, cache, model, text, CHUNKS):
        chunks.setdefault(chunk["url"].partition("#")[0], chunk)
    for place, (page, chunk) in enumerate(chunks.items()):
        scores[page] += 1 / (EVENNESS + place)
        passage = chunk["text"][:QUOTED]
        hit = hits.setdefault(
            page,
            Hit(
                url=chunk["url"],
                title=chunk["headings"][0],
                category=chunk["category"],
                snippet=" ".join(passage.split())[:200],
            ),
        )
        hit.citation = Citation(
            id=chunk["id"],
            url=chunk["url"],
            headings=chunk["headings"],
            text=passage,
            trust=chunk["trust"]["score"],
        )
    return [hits[page] for page in sorted(scores, key=lambda page: -scores[page])[:limit]]


def _weight(found: Found) -> float:
    return PARTIAL_MATCH if found.criteria.words else 1


def _is_a_phrase(found: Found) -> bool:
    return not found.criteria.words and found.criteria.proximity <= 2 * len(found.terms)
