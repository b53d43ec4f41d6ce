"""An extractor: a plan, and the JavaScript made from it."""

import re
from typing import TYPE_CHECKING, Any

from crawler_factory.content_types.records import FieldType, RecordField, Source
from crawler_factory.errors import UsageError
from crawler_factory.extract.plan import Plan
from crawler_factory.extract.render import render
from crawler_factory.models.base import Model

if TYPE_CHECKING:
    from crawler_factory.pages.page import Page

RESERVED = {"url", "lang", "content", "part", "objectID"}
RESERVED_BY_DOCSEARCH = {"type", "hierarchy", "weight", "anchor", "url_without_anchor"}


class Extractor(Model):
    content_type: str
    plan: Plan
    source: str
    """The `recordExtractor` function that Algolia gets."""

    @classmethod
    def from_plan(cls, plan: Plan, content_type: str) -> "Extractor":
        return cls(content_type=content_type, plan=plan, source=render(plan))

    @property
    def is_edited(self) -> bool:
        """Whether `source` is no longer what the plan gives."""
        return self.source.strip() != render(self.plan).strip()

    def run(self, page: "Page") -> list[dict[str, Any]]:
        """The page's records, from running `source` in the sandbox. Raises ExtractorError."""
        from crawler_factory.sandbox import run_extractor

        return run_extractor(self.source, page.url, page.text)

    def without_field(self, name: str) -> "Extractor":
        if name == "title":
            raise UsageError("Every record needs a title. Give it another selector instead.")
        if name not in self.plan.fields:
            raise UsageError(f"There is no field {name!r}. The fields are: {', '.join(self.plan.fields)}.")
        return self.with_fields({key: field for key, field in self.plan.fields.items() if key != name})

    def with_field(
        self, name: str, selector: str, attribute: str | None = None, type: FieldType | None = None
    ) -> "Extractor":
        """Add a field, or read one from elsewhere; a field that exists keeps its type unless given one."""
        taken = RESERVED | RESERVED_BY_DOCSEARCH if self.plan.layout == "docsearch" else RESERVED
        if name in taken:
            raise UsageError(f"Records already use the name {name!r}. Choose another.")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            raise UsageError(f"{name!r} cannot name a field. Use a letter, then letters, digits or _.")
        if not selector.strip():
            raise UsageError(f"The field {name!r} needs a CSS selector.")
        present = self.plan.fields.get(name)
        source = Source(kind="css", query=selector, attribute=attribute)
        field = RecordField(type=type or (present.type if present else "text"), sources=[source])
        return self.with_fields(self.plan.fields | {name: field})

    def with_fields(self, fields: dict[str, RecordField]) -> "Extractor":
        return self.from_plan(self.plan.model_copy(update={"fields": fields}), self.content_type)
