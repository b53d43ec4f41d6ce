"""Searches the records of the local crawls, to give a feel of the result before there is an account."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from crawler_factory.blueprint import Router, chosen_routes, latest_blueprint
from crawler_factory.core.errors import Advice, NotFoundError, StorageError, UsageError
from crawler_factory.core.model import Model
from crawler_factory.crawl.saved import Crawled, CrawlState, batch_names, crawl_state, pages_in
from crawler_factory.job import Job

FORMAT = 2
QUERY_WORDS = 32
# Chinese, Japanese and Thai have no spaces, so each of their letters is made a word, invisibly.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[^\W_]+")
# A section's number, and a function's parameters.
_NOT_OF_A_NAME = re.compile(r"^\d+\.[\d.]* |(?<=\w)\(.*\)$")
_GAP = "\u200b"
_NOT_SEARCHED = {
    "url",
    "url_without_anchor",
    "anchor",
    "type",
    "title",
    "content",
    "lang",
    "language",
    "image",
    "objectID",
    "hierarchy",
    "hierarchicalCategories",
}
_SCHEMA = """
CREATE VIRTUAL TABLE IF NOT EXISTS records USING fts5(
    title, details, content, name, url UNINDEXED, category UNINDEXED, vagueness UNINDEXED,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TABLE IF NOT EXISTS batches (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS pages (url TEXT, record INTEGER, PRIMARY KEY (url, record)) WITHOUT ROWID;
"""


class Hit(Model):
    url: str
    title: str
    category: str
    snippet: str
    """Plain text."""


def search(job: Job, query: str, cache: Path, limit: int = 10) -> list[Hit]:
    """Best first, one hit a page. The index in `cache` is only a copy, and may be deleted."""
    words = [f'"{_spaced(word)}"' for word in _WORD.findall(query)[:QUERY_WORDS]]
    if not words:
        raise UsageError("Give a word or two to search for.")
    state, name = crawl_state(job.store), job.session.id
    if job.session.pruned and not any(batch_names(job.store, run) for run in state.runs):
        raise NotFoundError(f"Session {name} was pruned, and its records with it. Search a later session.")
    if not state.number:
        raise NotFoundError(
            "There are no records to search yet.",
            Advice("Crawl some pages first.", f"`crawler-factory crawl {name}` makes them."),
        )
    cache = cache / job.store.ref.tenant
    # A crawl that finishes also drops the pages that it no longer has, so that its index is made anew.
    file = cache / f"{name}-{state.number}{'' if state.finished else '-partial'}.v{FORMAT}.sqlite"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        for older in set(cache.glob(f"{name}-*.sqlite")) - {file}:
            older.unlink(missing_ok=True)
        with closing(sqlite3.connect(file, timeout=600)) as db:
            _catch_up(db, job, state)
            return _best(db, words, limit, _synonyms(job))
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"the search index {file}, a copy that may be deleted", cause) from error


def _synonyms(job: Job) -> dict[str, list[str]]:
    """For each single word, the phrases that mean the same, all quoted for FTS5."""
    found: dict[str, list[str]] = {}
    for category in latest_blueprint(job.store).categories:
        for same in category.search.synonyms:
            quoted = [f'"{_spaced(" ".join(_WORD.findall(each)))}"'.casefold() for each in same]
            for phrase in quoted:
                found.setdefault(phrase, []).extend(quoted)
    return found


def _best(db: sqlite3.Connection, words: list[str], limit: int, synonyms: dict[str, list[str]]) -> list[Hit]:
    def either(word: str, ending: str = "") -> str:
        return f"({' OR '.join([word + ending, *synonyms.get(word.casefold(), [])])})"

    # As at Algolia, what is called by the words comes before what only mentions them.
    named = _hits(db, f"name : ({' AND '.join(map(either, words))})", "vagueness, rank", limit)
    words = [*map(either, words[:-1]), either(words[-1], "*")]
    others = _hits(db, " AND ".join(words), "rank", limit) or _hits(db, " OR ".join(words), "rank", limit)
    return [*named.values(), *(hit for page, hit in others.items() if page not in named)][:limit]


def _catch_up(db: sqlite3.Connection, job: Job, state: CrawlState) -> None:
    """The oldest crawl goes in first, so that each page ends with its latest good records."""
    db.executescript(_SCHEMA)
    with db:
        known = {name for (name,) in db.execute("SELECT name FROM batches")}
        for run in state.runs:
            names = [name for name in batch_names(job.store, run) if name not in known]
            pages = _new_pages(db, job, names)
            if names and run.blueprint_version != state.blueprint_version:
                pages = _as_now_chosen(job, pages)
            for page in pages:
                _replace(db, page)


def _new_pages(db: sqlite3.Connection, job: Job, batches: list[str]) -> Iterator[Crawled]:
    for name in batches:
        if db.execute("INSERT OR IGNORE INTO batches VALUES (?)", (name,)).rowcount:
            yield from (page for page in pages_in(job.store, name) if not page.lost)


def _as_now_chosen(job: Job, pages: Iterable[Crawled]) -> Iterator[Crawled]:
    """A preview after an edit shows the edit: older pages take their category's new name, or go with it."""
    blueprint = latest_blueprint(job.store)
    owners, router = blueprint.owners(), Router(chosen_routes(blueprint))
    for page in pages:
        categories = [owners[route.group][0] for route in router.choices(page.url)]
        chosen = [category.name for category in categories if category.selected]
        is_left_out = any(each.name == page.category and not each.selected for each in categories)
        if page.category in chosen:
            yield page
        elif chosen and not is_left_out:
            yield page.model_copy(update={"category": chosen[0]})


def _replace(db: sqlite3.Connection, page: Crawled) -> None:
    older = db.execute("SELECT record FROM pages WHERE url = ?", (page.url,)).fetchall()
    db.executemany("DELETE FROM records WHERE rowid = ?", older)
    db.execute("DELETE FROM pages WHERE url = ?", (page.url,))
    for record in _worth_showing(page.plain_records()):
        row = _row(record, page.url, page.category)
        added = db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        db.execute("INSERT INTO pages VALUES (?, ?)", (page.url, added.lastrowid))


def _worth_showing(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A heading's own record has no text, and the record after it has the heading too."""
    with_text = {str(record.get("url")) for record in records if record.get("content")}
    return [record for record in records if record.get("content") or str(record.get("url")) not in with_text]


def _row(record: dict[str, Any], page: str, category: str | None) -> tuple[str | float, ...]:
    hierarchy = record.get("hierarchy")
    headings = (
        [str(each) for each in list(hierarchy.values())[1:] if each] if isinstance(hierarchy, dict) else []
    )
    values = (_leaves(value) for key, value in record.items() if key not in _NOT_SEARCHED)
    details = " ".join(each for value in values for each in value if isinstance(each, str))
    title = str(record.get("title") or " > ".join(headings))
    name = _NOT_OF_A_NAME.sub("", headings[-1] if headings else title)
    # Of the names that hold the words, the shortest says most, and a page's more than a section's.
    vagueness = len(_WORD.findall(name)) + len(headings[1:]) / 2
    texts = map(_spaced, (title, details, str(record.get("content") or ""), name))
    return (*texts, str(record.get("url") or page), category or "", vagueness)


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]


def _spaced(text: str) -> str:
    return _UNSPACED.sub(rf"{_GAP}\g<0>{_GAP}", text.encode(errors="replace").decode())


def _hits(db: sqlite3.Connection, expression: str, order: str, limit: int) -> dict[str, Hit]:
    """By page."""
    hits: dict[str, Hit] = {}
    found = db.execute(
        "SELECT url, title, category, snippet(records, 2, '', '', '…', 28) FROM records"
        f" WHERE records MATCH ? AND rank MATCH 'bm25(8, 2, 1, 1)' ORDER BY {order}",
        (expression,),
    )
    for url, title, category, snippet in found:
        text = " ".join(snippet.replace(_GAP, "").split())
        hit = Hit(url=url, title=title.replace(_GAP, ""), category=category, snippet=text)
        hits.setdefault(url.partition("#")[0], hit)
        if len(hits) == limit:
            break
    return hits
