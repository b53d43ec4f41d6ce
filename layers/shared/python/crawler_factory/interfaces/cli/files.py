"""Writes files for the user, and replaces only what we wrote and nobody has changed since."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from crawler_factory.core.digest import digest
from crawler_factory.core.drafts import changing
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.job import Job
from crawler_factory.runtime.local.ports import TENANT

_WRITTEN = f"{TENANT}/written"
"""By the digest of a file's text, the session that first gave it."""


def note_written(job: Job, files: Mapping[str, str | bytes]) -> None:
    job.ports.table.add(_WRITTEN, {_digest(text): job.session.id for text in files.values()})


def write_files(
    job: Job, folder: Path, files: Mapping[str, str | bytes], *, in_place_of: Iterable[str] = ()
) -> None:
    """All or none. The session's own files that match a glob `in_place_of`, and are not among them, go."""
    note_written(job, files)
    paths = [folder / name for name in files]

    def writer_of(path: Path) -> str | None:
        row = job.ports.table.get(_WRITTEN, _digest(path.read_bytes()))
        return row.value if row else None

    with changing(folder) as drafts:
        for path in paths:
            if path.exists() and not writer_of(path):
                raise CrawlerFactoryError(
                    f"{path} exists and differs from what we wrote. Move it, or write elsewhere."
                )
        others = {path for glob in in_place_of for path in folder.glob(glob)} - set(paths)
        drafts.remove(path for path in others if writer_of(path) == job.session.id)
        drafts.write(files)
    for path in paths:
        print(path)


def _digest(text: str | bytes) -> str:
    return digest(text if isinstance(text, str) else text.decode(errors="replace"))
