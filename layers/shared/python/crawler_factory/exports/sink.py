"""Where an export's files go: a folder, or a ZIP file in memory."""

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
    """It replaces only the files of an earlier export of the same kind, which a hidden list names."""

    def __init__(self, path: Path, kind: str) -> None:
        self._path, self._list = path, path / f".crawler-factory-{kind}"
        self._written: set[str] = set()

    @contextmanager
    def writing(self) -> Iterator[Sink]:
        # The list leads, so that an export that is killed leaves no file that it does not name.
        with changing(self._path, first=self._list.name) as self._drafts:
            if any(other != self._list for other in self._path.glob(".crawler-factory-*")):
                raise UsageError(f"{self._path} holds another kind of export. Choose another folder.")
            self._earlier = set(self._list.read_text("utf-8").split()) if self._list.exists() else set()
            yield self
            self._drafts.remove(self._path / Path(name).name for name in self._earlier - self._written)
            self._drafts.write({self._list.name: "".join(f"{name}\n" for name in sorted(self._written))})

    def open(self, name: str) -> IO[bytes]:
        if (path := self._path / name).exists() and name not in self._earlier:
            raise CrawlerFactoryError(f"{path} exists, and is from no export. Move it, or write elsewhere.")
        self._written.add(name)
        return self._drafts.open(name)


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
