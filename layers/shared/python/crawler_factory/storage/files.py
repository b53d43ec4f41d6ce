"""Blobs on one machine: a file each."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from crawler_factory.core.errors import StorageError


class FileBlobs:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        path = self._root / key
        draft = path.with_name(f".{secrets.token_hex(8)}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # A checkpoint is about to vouch for it.
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise StorageError(self._root, error.strerror) from error

    def get(self, key: str, start: int = 0, end: int | None = None) -> bytes | None:
        try:
            with (self._root / key).open("rb") as file:
                file.seek(start)
                return file.read(-1 if end is None else end - start)
        except FileNotFoundError:
            return None

    def keys(self, folder: str) -> list[str]:
        return sorted(path.name for path in (self._root / folder).glob("[!.]*") if path.is_file())

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def delete_under(self, folder: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._root / folder)
