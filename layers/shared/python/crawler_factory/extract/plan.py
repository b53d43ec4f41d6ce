"""What an extractor does, as data. `render` turns it into JavaScript."""

from typing import Literal

from pydantic import Field

from crawler_factory.content import FieldName, RecordField
from crawler_factory.core.model import Model

LanguageFallback = Literal["path", "content-language"]


class Plan(Model):
    layout: Literal["page", "docsearch"]
    fields: dict[FieldName, RecordField]
    roots: list[str]
    """Selectors for the main text. The first that holds any wins."""
    drop: list[str]
    """Selectors for what is not content, inside a root."""
    reads_noscript: bool = False
    """Whether the site keeps its text in <noscript>, as some forums do."""
    language_fallbacks: list[LanguageFallback] = Field(default_factory=list)
    """Where else to look, in order, on a page that declares no language."""

    def attributes(self) -> set[str]:
        """The attributes that the fields add to a record."""
        twins = {timestamp_of(name) for name, field in self.fields.items() if field.type == "date"}
        return {*self.fields, *twins}


def timestamp_of(date_field: str) -> str:
    return f"{date_field}_timestamp"
