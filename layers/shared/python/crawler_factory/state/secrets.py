"""The port for secrets, which are kept apart from everything that is listed, shown or copied."""

import os
from pathlib import Path
from typing import Any, Protocol

from crawler_factory.errors import StorageError


class Secrets(Protocol):
    """Each is written once, under a key that starts with its tenant."""

    def put(self, key: str, value: str) -> None: ...

    def get(self, key: str) -> str | None: ...


class FileSecrets:
    """A file each, which only its owner can read."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, value: str) -> None:
        path = self._root / key
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(value.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(self._root, error.strerror) from error

    def get(self, key: str) -> str | None:
        try:
            return (self._root / key).read_text("utf-8")
        except FileNotFoundError:
            return None


class ManagedSecrets:
    """AWS Secrets Manager, under one prefix that a role's policy can name."""

    PREFIX = "crawler-factory/"

    def __init__(self, client: Any) -> None:
        self._client = client

    def put(self, key: str, value: str) -> None:
        self._client.create_secret(Name=self.PREFIX + key, SecretString=value)

    def get(self, key: str) -> str | None:
        try:
            return str(self._client.get_secret_value(SecretId=self.PREFIX + key)["SecretString"])
        except self._client.exceptions.ResourceNotFoundException:
            return None
