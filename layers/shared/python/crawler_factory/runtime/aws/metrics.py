"""The metrics that the dashboard and the alarms read."""

from collections.abc import Iterator, Mapping

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from crawler_factory.fetching import PARTITION, HostState
from crawler_factory.storage import Row, Table

NAMESPACE, SERVICE = "CrawlerFactory", "crawler-factory"


def count(name: str, value: int, **dimensions: str) -> None:
    if not value:
        return
    metrics = EphemeralMetrics(namespace=NAMESPACE, service=SERVICE)
    for dimension, label in dimensions.items():
        metrics.add_dimension(dimension, label)
    metrics.add_metric(name, MetricUnit.Count, value)
    metrics.flush_metrics()


def count_error(kind: str) -> None:
    """Twice, since CloudWatch does not add a metric up over a dimension."""
    count("Errors", 1)
    count("Errors", 1, kind=kind)


class FetchCountingTable:
    """Every request takes one slot from the limiter, so the slots that `holder` writes are its fetches."""

    def __init__(self, table: Table, holder: str) -> None:
        self._table = table
        self._holder = holder
        self._slots: set[str] = set()

    @property
    def fetches(self) -> int:
        return len(self._slots)

    def put(self, partition: str, key: str, value: str, *, replaces: int) -> bool:
        stored = self._table.put(partition, key, value, replaces=replaces)
        if stored and partition == PARTITION:
            slots = HostState.model_validate_json(value).slots
            self._slots.update(name for name, lease in slots.items() if lease.holder == self._holder)
        return stored

    def get(self, partition: str, key: str) -> Row | None:
        return self._table.get(partition, key)

    def add(self, partition: str, values: Mapping[str, str]) -> dict[str, str]:
        return self._table.add(partition, values)

    def scan(self, partition: str, prefix: str = "", start: str = "") -> Iterator[Row]:
        return self._table.scan(partition, prefix, start)
