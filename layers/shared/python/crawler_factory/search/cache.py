"""Keeps a session's search index as a file. It is only a copy, and is made again whenever it is out of
date.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from fcntl import LOCK_EX, flock
from pathlib import Path

from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Advice, NotFoundError, StorageError
from crawler_factory.crawl import CrawlState, batch_names, crawl_state
from crawler_factory.job import Job
from crawler_factory.search.engine import Engine
from crawler_factory.search.tables import Definition, write_indices
lazy from crawler_factory.algolia import settings_with_links
lazy from crawler_factory.blueprint import latest_blueprint
lazy from crawler_factory.search.crawled import standing_records

FORMAT = 3


@contextmanager
def engine_of(job: Job, cache: Path) -> Iterator[Engine]:
    """It has an index for each category, under the category's name."""
    folder = cache / job.store.ref.tenant
    try:
        with closing(_opened(job, folder)) as db:
            yield Engine(db)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"the search index in {folder}, a copy that may be deleted", cause) from error


def _opened(job: Job, folder: Path) -> sqlite3.Connection:
    """Once it is open, another process may remove the file."""
    with suppress(sqlite3.OperationalError):  # It is yet to be made.
        return _connection_to(_file_for(job, _searchable_state(job), folder))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{job.session.id}-lock").open("w") as lock:
        flock(lock, LOCK_EX)
        while True:
            file = _file_for(job, state := _searchable_state(job), folder)
            if file.exists() or _make(job, state, file):
                return _connection_to(file)


def _connection_to(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro&immutable=1", uri=True)


def _searchable_state(job: Job) -> CrawlState:
    state, name = crawl_state(job.store), job.session.id
    if job.session.pruned and not any(batch_names(job.store, run) for run in state.runs):
        raise NotFoundError(f"Session {name} was pruned, and its records with it. Search a later session.")
    if not state.number:
        raise NotFoundError(
            "There are no records to search yet.",
            Advice("Crawl some pages first.", f"`crawler-factory crawl {name}` makes them."),
        )
    return state


def _file_for(job: Job, state: CrawlState, folder: Path) -> Path:
    progress = "all" if state.finished else len(batch_names(job.store, state))
    return (
        folder
        / f"{job.session.id}-{FORMAT}-{state.number}-{progress}-v{job.session.blueprint_version}.sqlite"
    )


def _make(job: Job, state: CrawlState, file: Path) -> bool:
    """An edit that changes neither settings nor routes gives the same index a second name.

    False if a crawl has ended meanwhile, since that removes records that were being read.
    """

    blueprint, stem = latest_blueprint(job.store), file.stem.rpartition("-")[0]
    definitions = {
        each.name: Definition(settings_with_links(each, blueprint.languages), each.search.synonyms)
        for each in blueprint.categories
        if each.selected
    }
    routing = blueprint.model_dump_json(include={"routes", "choice"})
    made = file.with_name(f"{stem}-{digest(json.dumps(definitions) + routing)}.sqlite")
    for older in set(file.parent.glob(f"{job.session.id}-*.sqlite")) - {made}:
        older.unlink(missing_ok=True)
    if not made.exists():
        draft = file.with_name(f"{stem}-draft.sqlite")
        try:
            with closing(sqlite3.connect(draft)) as db:
                db.executescript("PRAGMA journal_mode = OFF")
                write_indices(db, definitions, standing_records(job.store, state, blueprint))
            if any(run not in crawl_state(job.store).runs for run in state.runs):
                return False
            draft.replace(made)
        finally:
            draft.unlink(missing_ok=True)  # On a full disk it would keep the last of the room.
    file.hardlink_to(made)
    return True
