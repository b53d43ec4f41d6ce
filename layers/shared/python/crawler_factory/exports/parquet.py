"""The records as one Parquet file, with a typed column for each attribute."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.crawl import Record
from crawler_factory.exports.sink import Sink
from crawler_factory.exports.source import ExportedPage, Source
from crawler_factory.exports.summary import Written

ROWS_A_GROUP = 5000
LARGEST_INTEGER = 2**53
ALWAYS_DECIMAL = ("price",)
"""Or the column's type would hang on whether today's prices are all whole."""


def write_parquet(source: Source, sink: Sink) -> Written:
    try:
        import pyarrow as pa  # type: ignore[import-untyped]
        import pyarrow.parquet as pq  # type: ignore[import-untyped]
    except ImportError:
        raise CrawlerFactoryError(
            "Parquet needs pyarrow, which is not installed.",
            Advice("Choose another format.", "In the project's folder, run `pip install '.[parquet]'`."),
        ) from None
    arrow_types = {
        "text": pa.string(),
        "json": pa.string(),
        "flag": pa.bool_(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "date": pa.timestamp("ms", "UTC"),
        "texts": pa.list_(pa.string()),
        "named texts": pa.map_(pa.string(), pa.string()),
        "named numbers": pa.map_(pa.string(), pa.float64()),
    }
    kinds = _kinds_of_columns(source)
    schema = pa.schema({name: arrow_types[kind] for name, kind in kinds.items()})
    written, rows = Written(to_delete=[id for entry in source.gone() for id in entry.ids]), list[Record]()
    with sink.open("records.parquet") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for pages in source.batches():
            for page in pages:
                written.count_records_of(page, source)
                for row in _rows_of(page):
                    rows.append(
                        {name: _CONVERTERS.get(kinds[name], _as_it_is)(value) for name, value in row.items()}
                    )
            if len(rows) >= ROWS_A_GROUP:
                writer.write_table(pa.Table.from_pylist(rows, schema))
                rows = []
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, schema))
    return written


def _rows_of(page: ExportedPage) -> Iterator[Record]:
    for record in page.records:
        yield {"content_category": page.crawled.category} | {
            name: value for name, value in record.items() if value is not None
        }


def _kinds_of_columns(source: Source) -> dict[str, str]:
    """A file's columns come before its rows, so the records are read twice."""
    seen: dict[str, set[str]] = defaultdict(set, {"objectID": {"text"}, "url": {"text"}})
    for pages in source.batches():
        for row in (row for page in pages for row in _rows_of(page)):
            for name, value in row.items():
                is_a_date = f"{name}_timestamp" in row and isinstance(value, str) and _as_date(value)
                seen[name].add("date" if is_a_date else _kind_of(value))
    kinds = {}
    for name, found in seen.items():
        if found == {"integer", "number"} or (found == {"integer"} and name in ALWAYS_DECIMAL):
            found = {"number"}
        elif found == {"text", "texts"}:
            found = {"texts"}
        elif found == {"text", "date"}:
            found = {"text"}
        kinds[name] = found.pop() if len(found) == 1 else "json"
    return kinds


def _kind_of(value: Any) -> str:
    match value:
        case str():
            return "text"
        case bool():
            return "flag"
        case int() | float():
            return "integer" if isinstance(value, int) and abs(value) < LARGEST_INTEGER else "number"
        case list() if all(isinstance(each, str) for each in value):
            return "texts"
        case dict() if all(isinstance(each, str | None) for each in value.values()):
            return "named texts"
        case dict() if all(_kind_of(each) in ("integer", "number") for each in value.values()):
            return "named numbers"
    return "json"


def _as_date(text: str) -> datetime | None:
    """One without a zone counts as UTC, as in its numeric twin."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _as_it_is(value: Any) -> Any:
    return value


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "number": float,
    "date": _as_date,
    "json": json.dumps,
    "texts": lambda value: [value] if isinstance(value, str) else value,
    "named numbers": lambda value: {name: float(each) for name, each in value.items()},
}
