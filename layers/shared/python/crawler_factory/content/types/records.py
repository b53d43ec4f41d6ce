"""What is taken from a page of a content type, and how its index is set up."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, model_validator

from crawler_factory.core.model import Model

FieldName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
FieldType = Literal[
    "text",
    "title",
    "name",
    "code",
    "list",
    "lines",
    "date",
    "price",
    "currency",
    "term",
    "link",
    "levels",
    "table",
    "document_title",
]
TextStyle = Literal["article", "docs", "forum", "product", "listing", "landing"]

FINDERS = (
    "title",
    "tab_title",
    "section",
    "author",
    "date",
    "published",
    "updated",
    "price",
    "sku",
    "product_id",
    "ingredients",
    "breadcrumbs",
    "start",
    "image",
    "role",
    "place",
    "brand",
    "specifications",
)
LABELS = ("sku", "brand", "category", "tags", "place", "start", "role")
DOCUMENT_PARTS = {"links": "the text of a link to it", "opening": "its first line", "name": "its file's name"}


class Source(Model):
    """One place where a field's value may be.

    In TOML: "jsonld:Product.offers.price", "meta:og:title", "css:time@datetime", "path:version",
    "label:sku", "constant:Shop" or "learnt:price".
    """

    kind: Literal[
        "jsonld", "meta", "css", "path", "label", "breadcrumbs", "menu", "document", "constant", "learnt"
    ]
    query: str = Field(min_length=1)
    attribute: str | None = None
    first_only: bool = False
    """Whether later matches are ignored, in a field that would gather them all."""
    skip: int = Field(0, ge=0)
    """How many breadcrumbs every page has."""

    @model_validator(mode="before")
    @classmethod
    def _parse(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        kind, _, query = value.partition(":")
        if kind == "learnt" and query not in FINDERS:
            raise ValueError(f"what can be learnt is one of {', '.join(FINDERS)}")
        if kind == "path" and query not in ("language", "version", "date"):
            raise ValueError("what a path can give is language, version or date")
        if kind == "document" and query not in DOCUMENT_PARTS:
            raise ValueError(f"what a document can give is one of {', '.join(DOCUMENT_PARTS)}")
        if kind == "css" and (match := re.fullmatch(r"(.+)@([\w:-]+)", query)):
            return {"kind": kind, "query": match[1], "attribute": match[2]}
        return {"kind": kind, "query": query}

    def in_words(self) -> str:
        if self.kind == "css":
            return f"{self.attribute or 'text'} of {self.query}"
        if self.kind == "path":
            return f"{self.query} in the URL's path"
        if self.kind == "label":
            label = self.query.partition("|")[0].replace(r"\.?", ".")
            return f'what follows a label such as "{label}"'
        if self.kind == "breadcrumbs":
            return f"breadcrumbs in {self.query}"
        if self.kind == "menu":
            return f"{self.query} over its own link in the menu"
        if self.kind == "document":
            return DOCUMENT_PARTS[self.query]
        return f"{'JSON-LD' if self.kind == 'jsonld' else self.kind} {self.query}"


class RecordField(Model):
    type: FieldType = "text"
    sources: list[Source]
    """The first that gives a value of the type wins."""


def _field(type_: FieldType, *sources: str) -> RecordField:
    return RecordField.model_validate({"type": type_, "sources": sources})


def common_fields() -> dict[str, RecordField]:
    """What every type has, unless its own table names the same field."""
    return {
        "title": _field("title", "learnt:title", "meta:og:title", "css:title", "css:h1", "css:h2"),
        "description": _field("text", "meta:description", "meta:og:description"),
        "hierarchicalCategories": _field("levels", "jsonld:BreadcrumbList", "learnt:breadcrumbs"),
    }


class RecordShape(Model):
    layout: Literal["page", "docsearch"] = "page"
    text_style: TextStyle = "article"
    """Which kind of page the main text resembles."""
    fields: dict[FieldName, RecordField] = Field(default_factory=dict)
    searchable: list[str] = Field(default_factory=lambda: ["title", "description", "content"])
    facets: list[str] = Field(default_factory=list)
    ranking: list[str] = Field(default_factory=list)
    """Algolia's custom ranking, such as "desc(date_timestamp)"."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Further index settings, under Algolia's names."""
