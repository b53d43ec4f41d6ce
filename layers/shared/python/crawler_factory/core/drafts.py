"""Changes the files of a person's folder all together or not at all, and one command at a time."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import Advice, ConflictError, CrawlerFactoryError

DRAFTS = ".drafts-of-crawler-factory"
PATIENCE_SECONDS = 10.0
POLL_SECONDS = 0.05


class Drafts:
    """New files wait in a hidden folder until all are written, so a full disk harms none of the old ones."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._drafts: dict[str, Path] = {}
        self._unwanted: list[Path] = []

    def open(self, name: str) -> IO[bytes]:
        """`name` is relative to the folder. The files take their places in the order of their opening."""
        draft = self._drafts.setdefault(name, self._folder / DRAFTS / str(len(self._drafts)))
        return draft.open("wb")

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name, text in files.items():
            with self.open(name) as file:
                file.write(text.encode() if isinstance(text, str) else text)

    def path_of(self, name: str) -> Path:
        return self._drafts[name]

    def remove(self, paths: Iterable[Path]) -> None:
        self._unwanted += paths

    def put_in_place(self, first: str | None = None) -> None:
        for parent in {(self._folder / name).parent for name in self._drafts}:
            parent.mkdir(parents=True, exist_ok=True)
        for path in self._unwanted:
            path.unlink(missing_ok=True)
        for name in sorted(self._drafts, key=lambda name: name != first):
            with suppress(OSError):  # There is no old file, or the disk keeps no modes.
                shutil.copymode(self._folder / name, self._drafts[name])
            self._drafts[name].replace(self._folder / name)


@contextmanager
def changing(folder: Path, first: str | None = None) -> Iterator[Drafts]:
    """The changes are made at the end, if nothing has gone wrong. The file `first` leads."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with held(folder):
            shutil.rmtree(folder / DRAFTS, ignore_errors=True)  # Those of a command that was killed.
            (folder / DRAFTS).mkdir()
            try:
                yield (drafts := Drafts(folder))
                drafts.put_in_place(first)
            finally:
                shutil.rmtree(folder / DRAFTS, ignore_errors=True)
    except OSError as error:
        raise CrawlerFactoryError(f"Cannot write to {folder}: {error.strerror or error}.") from None


@contextmanager
def held(folder: Path, *, only_to_read: bool = False) -> Iterator[None]:
    """The lock is on the folder itself, so it leaves no file there, and ends with its process."""
    descriptor, patience = os.open(folder, os.O_RDONLY), Deadline.after(PATIENCE_SECONDS)
    try:
        while not _take(descriptor, fcntl.LOCK_SH if only_to_read else fcntl.LOCK_EX):
            if patience.passed:
                raise ConflictError(
                    f"Another command is writing to {folder}.", Advice("Try again when it has ended.")
                )
            time.sleep(POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # A network disk may have no locks for folders, and must still be written to.
        pass
    return True
