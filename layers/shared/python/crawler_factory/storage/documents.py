"""Models kept in one partition of the table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from pydantic import ValidationError

from crawler_factory.core.errors import StorageError
from crawler_factory.core.model import Model
from crawler_factory.storage.ports import Table


def parsed[M: Model](model: type[M], stored: str | bytes, place: str) -> M:
    try:
        return model.model_validate_json(stored)
    except ValidationError as error:
        is_newer = any(each["loc"][-1:] == ("format",) for each in error.errors())
        why = (
            "it was written by a newer Crawler Factory, so upgrade this one" if is_newer else "it is damaged"
        )
        raise StorageError(place, why) from error


@dataclass(frozen=True)
class Documents[M: Model]:
    table: Table
    partition: str
    model: type[M]

    def get(self, key: str) -> M | None:
        row = self.table.get(self.partition, key)
        return self._parsed(row.value) if row else None

    def all(self, prefix: str = "", start: str = "") -> Iterator[M]:
        return (self._parsed(row.value) for row in self.table.scan(self.partition, prefix, start))

    def add(self, documents: Mapping[str, M]) -> dict[str, M]:
        """Create those that are missing. Returns the stored ones that were there first."""
        held = self.table.add(
            self.partition, {key: each.model_dump_json() for key, each in documents.items()}
        )
        return {key: self._parsed(value) for key, value in held.items()}

    def change(self, key: str, change: Callable[[M], M | None], default: M | None = None) -> M | None:
        """Store what `change` makes of the latest version, and return it.

        Nothing is stored if it gives None. It is called again whenever another writer got in first.
        """
        while True:
            row = self.table.get(self.partition, key)
            current = self._parsed(row.value) if row else default
            changed = change(current) if current is not None else None
            if changed is None:
                return None
            if self.table.put(
                self.partition, key, changed.model_dump_json(), replaces=row.version if row else 0
            ):
                return changed

    def _parsed(self, value: str) -> M:
        return parsed(self.model, value, f"a row of {self.partition}")
