"""Models kept in one partition of the table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from crawler_factory.models.base import Model
from crawler_factory.state.ports import Table

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Documents(Generic[M]):
    table: Table
    partition: str
    model: type[M]

    def get(self, key: str) -> M | None:
        row = self.table.get(self.partition, key)
        return self.model.model_validate_json(row.value) if row else None

    def all(self, prefix: str = "", start: str = "") -> Iterator[M]:
        return (
            self.model.model_validate_json(row.value)
            for row in self.table.scan(self.partition, prefix, start)
        )

    def add(self, documents: Mapping[str, M]) -> dict[str, M]:
        """Create those that are missing. Returns the stored ones that were there first."""
        held = self.table.add(
            self.partition, {key: each.model_dump_json() for key, each in documents.items()}
        )
        return {key: self.model.model_validate_json(value) for key, value in held.items()}

    def change(self, key: str, change: Callable[[M], M | None], default: M | None = None) -> M | None:
        """Store what `change` makes of the latest version, and return it.

        Nothing is stored if it gives None. It is called again whenever another writer got in first.
        """
        while True:
            row = self.table.get(self.partition, key)
            current = self.model.model_validate_json(row.value) if row else default
            changed = change(current) if current is not None else None
            if changed is None:
                return None
            if self.table.put(
                self.partition, key, changed.model_dump_json(), replaces=row.version if row else 0
            ):
                return changed
