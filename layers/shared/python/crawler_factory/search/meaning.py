"""Finds the Markdown export's chunks that are nearest in meaning to a query."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from fcntl import LOCK_EX, flock
from functools import lru_cache
from itertools import batched
from pathlib import Path

import numpy as np

from crawler_factory.core.digest import digest
from crawler_factory.core.errors import StorageError
from crawler_factory.crawl import Record
from crawler_factory.exports import Source, chunks_of
from crawler_factory.job import Job
from crawler_factory.search.encoder import Encoder, Vectors

CHUNKS_AT_A_TIME = 256
READ_CHARACTERS = 800
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (hash TEXT PRIMARY KEY, vector BLOB);
CREATE TABLE IF NOT EXISTS chunks (place INTEGER PRIMARY KEY, hash TEXT, chunk TEXT);
"""

_encoder = lru_cache(1)(Encoder)


def nearest_chunks(job: Job, cache: Path, model: str, query: str, limit: int) -> list[Record]:
    """Best first. After a crawl, only the chunks that have changed are encoded again."""
    source, encoder = Source(job), _encoder(model)
    file = cache / job.store.ref.tenant / f"{job.session.id}-{digest(model)}.vectors"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.with_suffix(".lock").open("w") as lock, closing(sqlite3.connect(file)) as db:
            flock(lock, LOCK_EX)
            if db.execute("PRAGMA user_version").fetchone() != (source.listing.number,):
                _catch_up(db, encoder, chunks_of(source), source.listing.number)
            matrix = _matrix(file, source.listing.number)
            best = (
                np.argsort(-(matrix @ encoder.encode([query])[0]))[:limit].tolist()
                if len(matrix)
                else list[int]()
            )
            return [
                json.loads(
                    db.execute("SELECT chunk FROM chunks WHERE place = ?", (int(place) + 1,)).fetchone()[0]
                )
                for place in best
            ]
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"the vectors {file}, a copy that may be deleted", error) from error


def _catch_up(db: sqlite3.Connection, encoder: Encoder, chunks: Iterator[Record], crawl: int) -> None:
    """It saves as it goes, so that a kill loses little."""
    db.executescript(f"{_SCHEMA} PRAGMA user_version = 0; DELETE FROM chunks;")
    for some in batched(chunks, CHUNKS_AT_A_TIME):
        texts = [
            f"{chunk['headings'][0]}. {_LINK_TARGET.sub(']', chunk['text'])}"[:READ_CHARACTERS]
            for chunk in some
        ]
        known = "SELECT 1 FROM vectors WHERE hash = ?"
        new = [text for text in dict.fromkeys(texts) if not db.execute(known, (digest(text),)).fetchone()]
        with db:
            db.executemany(
                "INSERT INTO vectors VALUES (?, ?)",
                zip(map(digest, new), map(bytes, encoder.encode(new)), strict=True),
            )
            db.executemany(
                "INSERT INTO chunks (hash, chunk) VALUES (?, ?)",
                zip(map(digest, texts), map(json.dumps, some), strict=True),
            )
    db.executescript(
        f"DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM chunks); PRAGMA user_version = {crawl};"
    )


@lru_cache(1)
def _matrix(file: Path, _crawl: int) -> Vectors:
    with closing(sqlite3.connect(file)) as db:
        rows = db.execute("SELECT vector FROM chunks JOIN vectors USING (hash) ORDER BY place")
        return np.array([np.frombuffer(vector, np.float32) for (vector,) in rows])
