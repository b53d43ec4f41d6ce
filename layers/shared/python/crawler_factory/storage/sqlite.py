"""The table on one machine: a SQLite file that many processes share."""

import errno
import fcntl
import os
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler_factory.core.errors import StorageError
from crawler_factory.storage.ports import Row

FORMAT = 1
PAGE_ROWS = 2000
LEAST_ROOM = 2**20

_lock = threading.RLock()
_tables: weakref.WeakSet[SqliteTable] = weakref.WeakSet()


def _close_before_fork() -> None:
    """A connection carried over a fork corrupts SQLite's locks, so both sides open their own."""
    _lock.acquire()
    for table in _tables:
        table.close()


os.register_at_fork(before=_close_before_fork, after_in_parent=_lock.release, after_in_child=_lock.release)


class SqliteTable:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        _tables.add(self)

    def __reduce__(self) -> tuple[type[SqliteTable], tuple[Path]]:
        return SqliteTable, (self._path,)

    def get(self, partition: str, key: str) -> Row | None:
        with self._open() as db:
            found = db.execute(
                "SELECT key, value, version FROM rows WHERE partition = ? AND key = ?", (partition, key)
            ).fetchone()
        return Row(*found) if found else None

    def put(self, partition: str, key: str, value: str, *, replaces: int) -> bool:
        if not replaces:
            return not self.add(partition, {key: value})
        with self._open() as db:
            return bool(
                db.execute(
                    "UPDATE rows SET value = ?, version = version + 1"
                    " WHERE partition = ? AND key = ? AND version = ?",
                    (value, partition, key, replaces),
                ).rowcount
            )

    def add(self, partition: str, values: Mapping[str, str]) -> dict[str, str]:
        held = {}
        with self._open() as db, db:
            db.execute("BEGIN IMMEDIATE")
            for key, value in values.items():
                if row := self.get(partition, key):
                    held[key] = row.value
                else:
                    db.execute("INSERT INTO rows VALUES (?, ?, ?, 1)", (partition, key, value))
        return held

    def scan(self, partition: str, prefix: str = "", start: str = "") -> Iterator[Row]:
        start = max(prefix, start)
        while True:
            with self._open() as db:
                page = db.execute(
                    "SELECT key, value, version FROM rows WHERE partition = ? AND key >= ? AND key < ?"
                    " ORDER BY key LIMIT ?",
                    (partition, start, prefix + "\U0010ffff", PAGE_ROWS),
                ).fetchall()
            yield from map(Row._make, page)
            if len(page) < PAGE_ROWS:
                return
            start = page[-1][0] + "\x01"

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with _lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except (sqlite3.DatabaseError, OSError) as error:
                raise StorageError(self._path, self._cause_of(error)) from error

    def _cause_of(self, error: Exception) -> object:
        """With no room for its side files, SQLite says only "disk I/O error", or that it cannot open."""
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
            with suppress(OSError):
                if shutil.disk_usage(self._path.parent).free < LEAST_ROOM:
                    return os.strerror(errno.ENOSPC)
        return error

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=60, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = NORMAL")
        (stored_format,) = db.execute("PRAGMA user_version").fetchone()
        if stored_format > FORMAT:
            raise sqlite3.DatabaseError("it was written by a newer Crawler Factory, so upgrade this one")
        if not stored_format:
            self._create(db)
        return db

    def _create(self, db: sqlite3.Connection) -> None:
        # The switch to WAL does not wait for other writers as other statements do, so we queue for it.
        with self._path.with_suffix(".lock").open("w") as lock_file:
            fcntl.flock(lock_file, fcntl.LOCK_EX)
            db.executescript(
                "PRAGMA journal_mode = WAL;"
                "CREATE TABLE IF NOT EXISTS rows (partition TEXT, key TEXT, value TEXT NOT NULL,"
                " version INTEGER NOT NULL, PRIMARY KEY (partition, key)) WITHOUT ROWID;"
                f"PRAGMA user_version = {FORMAT};"
            )
