"""Answers a search in Algolia's shape, with the engine of the local search."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from crawler_factory.search import (
    ATTRIBUTE_SIZE,
    Definition,
    Engine,
    Filters,
    Found,
    Query,
    Term,
    snippet_of,
    spans_in,
    write_indices,
)

Json = dict[str, Any]
NAME = "index"


class Searcher:
    def __init__(self, settings: Json, synonyms: list[list[str]], records: Iterable[Json]) -> None:
        db = sqlite3.connect(":memory:", check_same_thread=False)
        write_indices(db, {NAME: Definition(settings, synonyms)}, ((NAME, record) for record in records))
        self._settings, self._engine = settings, Engine(db)

    def answer(self, request: Json) -> Json:
        params = self._settings | request | _parsed(request.get("params") or {})
        index, size, page = self._engine.indices[NAME], params.get("hitsPerPage", 20), params.get("page", 0)
        filters = [
            each for name in ("facetFilters", "numericFilters") for each in _flat(params.get(name) or [])
        ]
        searched = {name for equal in index.rules.searched for name in equal}
        ignored = searched - set(params.get("restrictSearchableAttributes") or searched)
        query, speller = (
            Query(params.get("query") or "", size * (page + 1), Filters(filters), ignored),
            self._engine.speller(),
        )
        found, counts = index.search(query, speller), index.counts(query, speller)
        asked, total = _flat(params.get("facets") or []), max(counts.hits, len(found))
        return {
            "hits": [_hit(each, params) for each in found[size * page :]],
            "nbHits": total,
            "page": page,
            "nbPages": -(-total // size) if size else 0,
            "hitsPerPage": size,
            "query": query.text,
            "params": "",
            "processingTimeMS": 1,
            "facets": {
                name: dict(values) for name, values in counts.facets.items() if name in asked or "*" in asked
            },
        }


def _parsed(params: Json | str) -> Json:
    """Older clients send them as a query string, with JSON for what is not text."""
    if isinstance(params, dict):
        return params
    parsed: Json = dict(parse_qsl(params))
    for name in parsed.keys() - {"query"}:
        with suppress(ValueError):
            parsed[name] = json.loads(parsed[name])
    return parsed


def _flat(values: list[Any] | str) -> list[str]:
    return [values] if isinstance(values, str) else [each for value in values for each in _flat(value)]


def _hit(found: Found, params: Json) -> Json:
    record, terms, criteria = found.record, found.terms, found.criteria
    tags = params.get("highlightPreTag", "<em>"), params.get("highlightPostTag", "</em>")
    retrieved = params.get("attributesToRetrieve") or ["*"]
    snippets = {}
    for name, _, size in (entry.partition(":") for entry in params.get("attributesToSnippet", [])):
        text = record.get(name.partition(".")[0])
        if isinstance(text, str):
            snippets[name] = _marked(snippet_of(text, terms, int(size or 10)), terms, tags)
        elif isinstance(text, dict):
            snippets[name.partition(".")[0]] = _marked(text, terms, tags)
    number, place = divmod(criteria.attribute, ATTRIBUTE_SIZE)
    ranking = {
        "words": len(terms) - criteria.words,
        "nbTypos": criteria.typo,
        "proximityDistance": criteria.proximity,
        "firstMatchedWord": number * 1000 + min(place, 999),
        "nbExactWords": len(terms) - criteria.exact,
    }
    return {
        **{
            name: value
            for name, value in record.items()
            if "*" in retrieved
            or name == "objectID"
            or any(each.partition(".")[0] == name for each in retrieved)
        },
        "_highlightResult": _marked(record, terms, tags),
        "_snippetResult": snippets,
        **({"_rankingInfo": ranking} if params.get("getRankingInfo") else {}),
    }


def _marked(value: Any, terms: list[Term], tags: tuple[str, str]) -> Any:
    """As at Algolia, the text around the tags is not escaped."""
    if isinstance(value, dict):
        return {name: _marked(each, terms, tags) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_marked(each, terms, tags) for each in value]
    text = str(value)
    spans = spans_in(text, terms)
    words = [text[start:end].lower() for start, end in spans]
    for start, end in reversed(spans):
        text = f"{text[:start]}{tags[0]}{text[start:end]}{tags[1]}{text[end:]}"
    return {"value": text, "matchLevel": "full" if spans else "none", "matchedWords": words}
