"""The changes that a person can make. `category` is a category's name or key, in any case."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.model import Model

Name = Annotated[str, Field(min_length=1, max_length=100)]
Names = Annotated[list[Name], Field(max_length=100)]
Selector = Annotated[str, Field(min_length=1, max_length=1000)]
EVERY_CATEGORY = "all"


class Select(Model):
    kind: Literal["select"] = "select"
    category: Name
    selected: bool = True


class Approve(Model):
    """A person's decision that an amber category is what we took it for."""

    kind: Literal["approve"] = "approve"
    category: Name
    approved: bool = True


class Rename(Model):
    kind: Literal["rename"] = "rename"
    category: Name
    name: Name


class NameIndex(Model):
    kind: Literal["index"] = "index"
    category: Name
    name: Name


class Retype(Model):
    kind: Literal["type"] = "type"
    category: Name
    content_type: Name


class Merge(Model):
    kind: Literal["merge"] = "merge"
    category: Name
    into: Name


class Split(Model):
    """Makes a new category of the pages under `path`, in which `*` stands for any one segment."""

    kind: Literal["split"] = "split"
    category: Name
    path: Annotated[str, Field(min_length=1, max_length=2000)]
    name: Name


class MovePages(Model):
    """Gives another category the pages of this one that are at or under `path`."""

    kind: Literal["move"] = "move"
    category: Name
    path: Annotated[str, Field(min_length=1, max_length=2000)]
    into: Name


class Choose(Model):
    """An empty list means all of them, and one that is left out stays as it is."""

    kind: Literal["choose"] = "choose"
    languages: list[Name] | None = None
    versions: list[Name] | None = None
    index_per_language: bool | None = None


class SetField(Model):
    """Switches a field on or off, types it, or adds it by selector or constant. `category` may be `all`."""

    kind: Literal["field"] = "field"
    category: Name
    name: Name
    on: bool = True
    selector: Annotated[str, Field(max_length=1000)] | None = None
    attribute: Name | None = None
    constant: Annotated[str, Field(max_length=500)] | None = None
    type: (
        Literal["text", "list", "lines", "date", "price", "code", "link", "name", "currency", "table"] | None
    ) = None
    restore: bool = False
    """Goes back to the field as it was learnt. One that a person added is removed."""


class SetText(Model):
    """Says where the text is, or adds to what is dropped from it. `category` may be `all`."""

    kind: Literal["text"] = "text"
    category: Name
    root: Selector | None = None
    drop: Annotated[list[Selector], Field(max_length=50)] = []
    restore: bool = False
    """Forgets what was said before."""


class LeaveOut(Model):
    """No crawler takes the pages at or under `path`, in which `*` stands for a segment or the rest of one."""

    kind: Literal["leave-out"] = "leave-out"
    path: Annotated[str, Field(min_length=1, max_length=2000)]
    restore: bool = False


class SetSettings(Model):
    """Each list replaces the index's, and is written as Algolia takes it. One that is left out stays."""

    kind: Literal["settings"] = "settings"
    category: Name
    searchable: Names | None = None
    facets: Names | None = None
    ranking: Names | None = None
    restore: bool = False


class SetSynonyms(Model):
    """Adds words that mean the same, or removes the sets that have them. `category` may be `all`."""

    kind: Literal["synonyms"] = "synonyms"
    category: Name
    words: Annotated[list[Name], Field(min_length=1, max_length=20)]
    remove: bool = False


class SetExtractor(Model):
    """With no source, goes back to the learnt one. `group` is needed if the category has several."""

    kind: Literal["extractor"] = "extractor"
    category: Name
    group: Name | None = None
    source: Annotated[str, Field(max_length=200_000)] | None = None


class Retest(Model):
    """Fetches the pages anew: those given, or else the category's own samples."""

    kind: Literal["test"] = "test"
    category: Name
    urls: Annotated[list[str], Field(max_length=5)] = []


class Replace(Model):
    """An import."""

    kind: Literal["import"] = "import"
    blueprint: Blueprint


Edit = Annotated[
    Select
    | Approve
    | Rename
    | NameIndex
    | Retype
    | Merge
    | Split
    | MovePages
    | Choose
    | SetField
    | SetText
    | LeaveOut
    | SetSettings
    | SetSynonyms
    | SetExtractor
    | Retest,
    Field(discriminator="kind"),
]
EDIT: TypeAdapter[Edit] = TypeAdapter(Edit, config=ConfigDict(defer_build=True))
