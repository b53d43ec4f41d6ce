"""The port for secrets, which are kept apart from everything that is listed, shown or copied."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from crawler_factory.core.errors import StorageError

MODEL_KEY, MIRROR_KEY = "_operator/model-key", "_operator/mirror-key"
"""The operator's own. No tenant's name starts with an underscore."""


class Secrets(Protocol):
    """Each is written whole, under a key that starts with its tenant. A later value replaces it."""

    def put(self, key: str, value: str) -> None: ...

    def get(self, key: str) -> str | None: ...

    def delete(self, key: str) -> None:
        """For a key that is never used again. It is no error if there is none."""


class FileSecrets:
    """A file each, which only its owner can read."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, value: str) -> None:
        path = self._root / key
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(prefix=".", dir=path.parent)  # Its mode is 0600.
            with os.fdopen(descriptor, "wb") as file:
                file.write(value.encode())
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        except OSError as error:
            raise StorageError(self._root, error.strerror) from error

    def get(self, key: str) -> str | None:
        try:
            return (self._root / key).read_text("utf-8")
        except FileNotFoundError:
            return None

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)


class ManagedSecrets:
    """AWS Secrets Manager, under one prefix that a role's policy can name."""

    PREFIX = "crawler-factory/"

    def __init__(self, client: Any) -> None:
        self._client = client

    def put(self, key: str, value: str) -> None:
        try:
            self._client.create_secret(Name=self.PREFIX + key, SecretString=value)
        except self._client.exceptions.ResourceExistsException:
            self._client.put_secret_value(SecretId=self.PREFIX + key, SecretString=value)

    def get(self, key: str) -> str | None:
        try:
            return str(self._client.get_secret_value(SecretId=self.PREFIX + key)["SecretString"])
        except self._client.exceptions.ResourceNotFoundException:
            return None

    def delete(self, key: str) -> None:
        with suppress(self._client.exceptions.ResourceNotFoundException):
            self._client.delete_secret(SecretId=self.PREFIX + key, ForceDeleteWithoutRecovery=True)
