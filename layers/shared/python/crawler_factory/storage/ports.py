"""The three things that state needs from its surroundings. Leases and limits are built on them, once."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol


class Row(NamedTuple):
    key: str
    value: str
    version: int


class Table(Protocol):
    """Small values that change. Reads are consistent and writes are conditional."""

    def get(self, partition: str, key: str) -> Row | None: ...

    def put(self, partition: str, key: str, value: str, *, replaces: int) -> bool:
        """Write only if the stored version is `replaces`, 0 meaning that there is no such row."""

    def add(self, partition: str, values: Mapping[str, str]) -> dict[str, str]:
        """Create the rows that are missing. Returns what each key held before, for those that were not."""

    def scan(self, partition: str, prefix: str = "", start: str = "") -> Iterator[Row]:
        """The rows whose keys start with `prefix`, in key order, from the key `start` on."""


class Blobs(Protocol):
    """Large values, each written whole. A reader sees all of one or none of it."""

    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str, start: int = 0, end: int | None = None) -> bytes | None: ...

    def keys(self, folder: str) -> list[str]:
        """The names of the blobs directly inside a folder, sorted."""

    def delete(self, key: str) -> None:
        """It is no error if there is none."""

    def delete_under(self, folder: str) -> None:
        """Every blob in a folder, however deep."""


class Presence(Protocol):
    """Who holds a lease or a request slot."""

    def me(self) -> str: ...

    def is_gone(self, holder: str) -> bool:
        """True only when the holder is known to have died. Otherwise what it holds must expire."""
