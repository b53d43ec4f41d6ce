"""Where an export's files go: a folder, or a ZIP file in memory."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Protocol

from crawler_factory.core.drafts import changing
from crawler_factory.core.errors import CrawlerFactoryError, UsageError


class Sink(Protocol):
    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        """`name` is a plain file name. Several may be open at once."""


class Folder:
    """It replaces only the unchanged files of an earlier export of the same kind, which a hidden list
    names.
    """

    def __init__(self, path: Path, kind: str) -> None:
        self._path, self._list = path, path / f".crawler-factory-{kind}"
        self._written: set[str] = set()

    @contextmanager
    def writing(self) -> Iterator[Sink]:
        # The list leads, so that an export that is killed leaves no file that it does not name.
        with changing(self._path, first=self._list.name) as self._drafts:
            if any(other != self._list for other in self._path.glob(".crawler-factory-*")):
                raise UsageError(f"{self._path} holds another kind of export. Choose another folder.")
            self._earlier = dict(self._unchanged_files())
            yield self
            self._drafts.remove(self._path / name for name in self._earlier.keys() - self._written)
            # After a kill, a file may be the old one or the new one.
            lines = (
                f"{name} {_digest_of(self._drafts.path_of(name))} {self._earlier.get(name, '')}\n"
                for name in sorted(self._written)
            )
            self._drafts.write({self._list.name: "".join(lines)})

    def open(self, name: str) -> IO[bytes]:
        if (path := self._path / name).exists() and name not in self._earlier:
            raise CrawlerFactoryError(f"{path} exists, and is from no export. Move it, or write elsewhere.")
        self._written.add(name)
        return self._drafts.open(name)

    def _unchanged_files(self) -> Iterator[tuple[str, str]]:
        """Those of the earlier export, each with its digest."""
        lines = self._list.read_text("utf-8").splitlines() if self._list.exists() else []
        for name, *digests in filter(None, map(str.split, lines)):
            if (path := self._path / Path(name).name).exists():
                if (digest := _digest_of(path)) not in digests and digests:
                    raise CrawlerFactoryError(
                        f"{path} has been changed since it was exported. Move it, or write elsewhere."
                    )
                yield path.name, digest


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


class Zip:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        yield (file := io.BytesIO())
        self._files[name] = file.getvalue()

    def as_bytes(self) -> bytes:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self._files.items():
                archive.writestr(name, data)
        return buffer.getvalue()
