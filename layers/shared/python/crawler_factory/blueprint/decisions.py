"""What a person has decided about a site. It outlasts every walk, repair and rollback.

Whatever is None or absent here is left as it was found.
"""

from typing import Annotated, Literal

from pydantic import Field

from crawler_factory.blueprint.category import Group, Route
from crawler_factory.content import FieldType
from crawler_factory.core.model import Model
from crawler_factory.extract import OwnText, SearchSettings

UNPREFIXED = "default"
"""Stands for the pages under no language's, or no version's, prefix."""


class Choice(Model):
    """An empty list means all."""

    languages: list[str] = []
    versions: list[str] = []
    index_per_language: bool = False


class FieldDecision(Model):
    on: bool = True
    selector: str | None = None
    attribute: str | None = None
    constant: str | None = None
    type: FieldType | None = None

    @property
    def changes_the_field(self) -> bool:
        return bool(self.selector or self.constant or self.type)


class CategoryDecisions(Model):
    name: str | None = None
    index_name: str | None = None
    selected: bool | None = None
    content_type: str | None = None
    selected_by_type: bool | None = None
    """Whether `content_type` gets a crawler by default. `selected` overrules it."""
    approved: bool = False
    fields: dict[str, FieldDecision] = {}
    text: OwnText = Field(default_factory=OwnText)
    search: SearchSettings = Field(default_factory=SearchSettings)


class GroupDecisions(Model):
    code: str | None = None
    """A hand-written extractor."""
    fields: dict[str, FieldDecision] = {}
    """These overrule the category's. They are what a group brings along when categories are merged."""
    text: OwnText | None = None
    """So does this."""


class SplitMove(Model):
    """The pages of `source` that are under `path` become the category `key`."""

    kind: Literal["split"] = "split"
    source: str
    path: str
    key: str


class MergeMove(Model):
    kind: Literal["merge"] = "merge"
    source: str
    into: str


class ImportedMove(Model):
    """How an imported blueprint's routes and groups differed from the session's own."""

    kind: Literal["import"] = "import"
    routes_before: list[Route] = []
    routes_after: list[Route] = []
    new_groups: list[Group] = []
    homes: dict[str, str] = {}
    """For each group that is new or has moved, its category's key."""


Move = Annotated[SplitMove | MergeMove | ImportedMove, Field(discriminator="kind")]


class Decisions(Model):
    moves: list[Move] = []
    """Of pages between categories, in order."""
    categories: dict[str, CategoryDecisions] = {}
    """By key."""
    groups: dict[str, GroupDecisions] = {}
    """By id."""
    choice: Choice = Field(default_factory=Choice)
    left_out: list[str] = []
    """Paths whose pages no crawler takes."""
    agent_slot: dict[str, str] | None = None

    def for_category(self, key: str) -> CategoryDecisions:
        """To be changed in place."""
        return self.categories.setdefault(key, CategoryDecisions())

    def for_group(self, id: str) -> GroupDecisions:
        """To be changed in place."""
        return self.groups.setdefault(id, GroupDecisions())

    def fields_of(self, category_key: str, group_id: str) -> dict[str, FieldDecision]:
        of_category = self.categories.get(category_key, CategoryDecisions()).fields
        return of_category | self.groups.get(group_id, GroupDecisions()).fields

    def text_of(self, category_key: str, group_id: str) -> OwnText:
        of_category = self.categories.get(category_key, CategoryDecisions()).text
        return self.groups.get(group_id, GroupDecisions()).text or of_category
