"""Keeps a session's search index as a file. It is only a copy, and is made again whenever it is out of
date.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fcntl import LOCK_EX, flock
from pathlib import Path

from crawler_factory.core.errors import Advice, NotFoundError, StorageError
from crawler_factory.core.shard import digest
from crawler_factory.crawl import CrawlState, batch_names, crawl_state
from crawler_factory.job import Job
from crawler_factory.search.engine import Engine
from crawler_factory.search.tables import Definition, write_indices

FORMAT = 3


@contextmanager
def engine_of(job: Job, cache: Path) -> Iterator[Engine]:
    """It has an index for each category, under the category's name."""
    state, name, folder = crawl_state(job.store), job.session.id, cache / job.store.ref.tenant
    if job.session.pruned and not any(batch_names(job.store, run) for run in state.runs):
        raise NotFoundError(f"Session {name} was pruned, and its records with it. Search a later session.")
    if not state.number:
        raise NotFoundError(
            "There are no records to search yet.",
            Advice("Crawl some pages first.", f"`crawler-factory crawl {name}` makes them."),
        )
    progress = "all" if state.finished else len(batch_names(job.store, state))
    stem = f"{name}-{FORMAT}-{state.number}-{progress}"
    file = folder / f"{stem}-v{job.session.blueprint_version}.sqlite"
    try:
        if not file.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / f"{name}-lock").open("w") as lock:
                flock(lock, LOCK_EX)
                if not file.exists():
                    _make(job, state, file, stem)
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1", uri=True)) as db:
            yield Engine(db)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"the search index {file}, a copy that may be deleted", cause) from error


def _make(job: Job, state: CrawlState, file: Path, stem: str) -> None:
    """An edit that changes neither settings nor routes gives the same index a second name."""
    from crawler_factory.algolia import settings_with_links
    from crawler_factory.blueprint import latest_blueprint
    from crawler_factory.search.crawled import standing_records

    blueprint = latest_blueprint(job.store)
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
        with closing(sqlite3.connect(draft)) as db:
            db.executescript("PRAGMA journal_mode = OFF")
            write_indices(db, definitions, standing_records(job.store, state, blueprint))
        draft.replace(made)
    file.hardlink_to(made)
