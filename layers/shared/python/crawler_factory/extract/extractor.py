"""An extractor: a plan, and the JavaScript made from it."""

import re
from functools import lru_cache
from typing import Any

from pydantic import model_validator

from crawler_factory.content import FieldType, RecordField, Source
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.extract.plan import OwnText, Plan
from crawler_factory.extract.rendering import render
lazy from crawler_factory.content import Page
lazy from crawler_factory.extract.format_1 import was_generated
lazy from crawler_factory.sandbox import run_extractor, run_generated_extractor

RESERVED = {"url", "lang", "content", "part", "objectID", "link_rank", "link_text", "title_length"}
RESERVED_BY_DOCSEARCH = {"type", "hierarchy", "weight", "anchor", "url_without_anchor"}


class Extractor(Model):
    content_type: str
    plan: Plan
    hand_written: str | None = None
    """A person's own JavaScript, which is run in place of the plan's."""
    record_table: dict[str, Any] | None = None
    """What the user's content types said of its records when it was learnt. Format 1 did not keep this."""

    @model_validator(mode="before")
    @classmethod
    def _read_format_1(cls, stored: Any) -> Any:
        """Format 1 held the JavaScript, and did not say who had written it."""
        if not isinstance(stored, dict) or not isinstance(source := stored.get("source"), str):
            return stored

        fields = {name: value for name, value in stored.items() if name != "source"}
        if not was_generated(source, Plan.model_validate(stored.get("plan"))):
            fields["hand_written"] = source
        return fields

    @property
    def source(self) -> str:
        """The `recordExtractor` function that Algolia gets."""
        return self.hand_written or _rendered(self.plan.model_dump_json())

    @source.setter
    def source(self, code: str) -> None:
        self.hand_written = code

    @property
    def is_edited(self) -> bool:
        return self.hand_written is not None

    def run(self, page: Page) -> list[dict[str, Any]]:
        """The page's records, from running `source` in the sandbox. Raises ExtractorError."""

        if self.is_edited or self.plan.reads_noscript or page.is_cut:
            return run_extractor(self.source, page.url, page.text)
        return run_generated_extractor(self.source, page.url, page.tree.html or "")

    def without_field(self, name: str) -> Extractor:
        if name == "title":
            raise UsageError("Every record needs a title. Give it another selector instead.")
        if name not in self.plan.fields:
            raise UsageError(f"There is no field {name!r}. The fields are: {', '.join(self.plan.fields)}.")
        return self.with_fields({key: field for key, field in self.plan.fields.items() if key != name})

    def with_field(
        self, name: str, selector: str, attribute: str | None = None, type: FieldType | None = None
    ) -> Extractor:
        """Add a field, or read one from elsewhere; a field that exists keeps its type unless given one."""
        if not selector.strip():
            raise UsageError(f"The field {name!r} needs a CSS selector.")
        return self._with_source(name, Source(kind="css", query=selector, attribute=attribute), type)

    def with_constant(self, name: str, value: str, type: FieldType | None = None) -> Extractor:
        if not value.strip():
            raise UsageError(f"The field {name!r} needs a value.")
        return self._with_source(name, Source(kind="constant", query=value), type)

    def with_text(self, own: OwnText) -> Extractor:
        return self.model_copy(update={"plan": self.plan.model_copy(update={"own_text": own})})

    def _with_source(self, name: str, source: Source, type: FieldType | None) -> Extractor:
        taken = RESERVED | RESERVED_BY_DOCSEARCH if self.plan.layout == "docsearch" else RESERVED
        if name in taken:
            raise UsageError(f"Records already use the name {name!r}. Choose another.")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            raise UsageError(f"{name!r} cannot name a field. Use a letter, then letters, digits or _.")
        present = self.plan.fields.get(name)
        field = RecordField(type=type or (present.type if present else "text"), sources=[source])
        return self.with_fields(self.plan.fields | {name: field})

    def with_fields(self, fields: dict[str, RecordField]) -> Extractor:
        plan = self.plan.model_copy(update={"fields": fields})
        return self.model_copy(update={"plan": plan, "hand_written": None})


@lru_cache(256)
def _rendered(plan_json: str) -> str:
    """Generated code is never stored, so that every extractor gets the fixes of a later release."""
    return render(Plan.model_validate_json(plan_json))
