"""What a folder held when its session last read or wrote it, so that saving never undoes a later change."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from crawler_factory.core.errors import Advice, ConflictError
from crawler_factory.core.model import Model
from crawler_factory.job import Job
from crawler_factory.review import SITE_FILE

SAVED_AS = "folder-mark"
EDITED = (SITE_FILE, "blueprint.json", "extractors/*.js")


class _Mark(Model):
    format: Literal[1] = 1
    files: str = ""
    """Their digest."""
    read_as: int = 0
    """The last version that was made by reading them. It replaces any edit that they did not have yet."""


def digest_of(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(path for glob in EDITED for path in folder.glob(glob)):
        with suppress(OSError):  # Reading the folder says why, if the file is needed.
            whole.update(hashlib.sha256(path.read_bytes()).digest())
    return whole.hexdigest()


def note_read(job: Job, files: str, *, made_a_version: bool) -> None:
    mark = _mark(job)
    if files != mark.files or made_a_version:
        read_as = job.session.blueprint_version if made_a_version else mark.read_as
        job.store.save(SAVED_AS, _Mark(files=files, read_as=read_as))


def note_saved(job: Job, folder: Path) -> None:
    note_read(job, digest_of(folder), made_a_version=False)


def must_be_as_opened(job: Job, folder: Path, opened_at: int) -> None:
    mark = _mark(job)
    if mark.files != digest_of(folder) or mark.read_as > opened_at:
        raise ConflictError(
            f"{folder} was edited or opened again meanwhile, so this change was not saved in it.",
            Advice("Run the command again."),
        )


def _mark(job: Job) -> _Mark:
    return job.store.load(SAVED_AS, _Mark) or _Mark()
