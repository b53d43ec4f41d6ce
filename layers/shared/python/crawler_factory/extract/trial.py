"""Tries an extractor on pages, and reports what Algolia would refuse and how well each field is filled."""

import json
from collections.abc import Sequence
from typing import Any

from crawler_factory.core.errors import ExtractorError, RunawayError
from crawler_factory.core.model import Model
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.plain import as_plain_text
lazy from crawler_factory.content import Page

MAX_RECORD_BYTES = 10_000
MAX_RECORDS_PER_PAGE = 750
PREVIEW_CHARACTERS = 200
PREVIEW_ITEMS = 10
NOT_TRIED = "not tried, as the extractor ran away on an earlier page"

Record = dict[str, Any]


class PageTrial(Model):
    url: str
    record_count: int
    bytes: int = 0
    """Of all its records, as Algolia counts them."""
    problem: str | None = None
    record: Record | None = None
    """The first record that has text, or else the first, as plain text and with long values shortened."""


class FieldReport(Model):
    name: str
    type: str
    sample: Any = None
    source: str
    fill_rate: float
    """The share of the pages that gave a value."""


class Trial(Model):
    pages: list[PageTrial]
    fields: list[FieldReport]

    @property
    def passed(self) -> bool:
        return bool(self.pages) and not any(page.problem for page in self.pages)


def try_extractor(extractor: Extractor, pages: Sequence[Page]) -> Trial:
    trials: list[PageTrial] = []
    values: list[Record] = []
    has_run_away = False
    for page in pages:
        if has_run_away:  # Each further page might cost the sandbox's whole time limit.
            trials.append(PageTrial(url=page.url, record_count=0, problem=NOT_TRIED))
            values.append({})
            continue
        try:
            records = extractor.run(page)
            problem = problem_with(records)
        except ExtractorError as error:
            records, problem = [], str(error)
            has_run_away = isinstance(error, RunawayError)
        shown = preview_of(records) if records else None
        trials.append(
            PageTrial(
                url=page.url,
                record_count=len(records),
                bytes=sum(_size(text) for text in _minified(records)),
                problem=problem,
                record=shown,
            )
        )
        values.append(_as_fields(shown or {}))
    return Trial(pages=trials, fields=_field_reports(extractor, values))


def problem_with(records: Sequence[Record]) -> str | None:
    """Why one page's records would be refused by Algolia, or be of no use in a search."""
    if not records:
        return "no records"
    if len(records) > MAX_RECORDS_PER_PAGE:
        return f"{len(records):,} records, over the limit of {MAX_RECORDS_PER_PAGE} a page"
    minified = _minified(records)
    if (size := max(map(_size, minified))) > MAX_RECORD_BYTES:
        return f"a record of {size:,} bytes, over the limit of {MAX_RECORD_BYTES:,}"
    if len(set(minified)) < len(minified):
        return "duplicate records"
    if not any(_as_fields(record).get("title") for record in records):
        return "no title"
    if not any(record.get("content") for record in records):
        return "no text"
    return None


def size_of(record: Record) -> int:
    """As Algolia counts it."""
    return _size(_minified([record])[0])


def _minified(records: Sequence[Record]) -> list[str]:
    return [json.dumps(r, separators=(",", ":"), ensure_ascii=False, sort_keys=True) for r in records]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _as_fields(record: Record) -> Record:
    """A DocSearch record keeps two of the plan's fields in its hierarchy."""
    if isinstance(hierarchy := record.get("hierarchy"), dict):
        return {"title": hierarchy.get("lvl1"), "section": hierarchy.get("lvl0")} | record
    return record


def _field_reports(extractor: Extractor, pages: Sequence[Record]) -> list[FieldReport]:
    plan = extractor.plan
    rows: list[tuple[str, str, str]] = [
        (name, field.type, ", or ".join(source.in_words() for source in field.sources))
        for name, field in plan.fields.items()
        if (plan.layout, name) != ("docsearch", "description")  # There it only stands in for missing text.
    ]
    rows += [("content", "text", f"text of {', or '.join(plan.all_roots)}"), ("lang", "text", "lang of html")]
    reports = []
    for name, type_, source in rows:
        found = [page[name] for page in pages if page.get(name)]
        rate = len(found) / max(len(pages), 1)
        sample = found[0] if found else None
        reports.append(FieldReport(name=name, type=type_, sample=sample, source=source, fill_rate=rate))
    return reports


def preview_of(records: Sequence[Record]) -> Record:
    first = next((record for record in records if record.get("content")), records[0])
    return _shortened(as_plain_text(first))


def _shortened(record: Record) -> Record:
    def short(value: Any) -> Any:
        if isinstance(value, str) and len(value) > PREVIEW_CHARACTERS:
            return value[: PREVIEW_CHARACTERS - 1] + "…"
        return value[:PREVIEW_ITEMS] if isinstance(value, list) else value

    return {name: value if name == "url" else short(value) for name, value in record.items()}
