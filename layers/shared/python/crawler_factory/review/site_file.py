"""site.toml: a person's decisions, short enough to review in a pull request."""

import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any, Literal, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError

from crawler_factory.algolia import PlanName, ScheduleName
from crawler_factory.blueprint import Blueprint, Category, CategoryDecisions, FieldDecision
from crawler_factory.core.model import Model

SITE_FILE = "site.toml"
HEADING = """\
# Your decisions about this site. Edit them, and then run `crawler-factory apply` on this folder.
# Under a category you may also set: approved, root, drop, searchable, facets, ranking, synonyms and fields.
"""


class CategoryTable(Model):
    name: str | None = None
    index: str | None = None
    type: str | None = None
    selected: bool | None = None
    approved: bool = False
    root: str | None = None
    drop: list[str] = []
    searchable: list[str] | None = None
    facets: list[str] | None = None
    ranking: list[str] | None = None
    synonyms: list[list[str]] = []
    fields: dict[str, FieldDecision] = {}

    @classmethod
    def of(cls, category: Category, decided: CategoryDecisions) -> Self:
        return cls(
            name=category.name,
            index=category.index_name,
            type=category.content_type,
            selected=category.selected,
            approved=category.decided,
            **dict(decided.text),
            **dict(decided.search),
            fields=dict(sorted(decided.fields.items())),
        )


class MoveTable(Model):
    kind: Literal["split", "merge", "import"]
    source: str = ""
    path: str = ""
    key: str = ""
    into: str = ""


class AlgoliaTable(Model):
    plan: PlanName = "free"
    schedule: ScheduleName | None = None
    one_crawler: bool = False


class ImportedTable(Model):
    """A crawler that was made elsewhere. Its config is in crawler.js."""

    name: str


class SiteFile(Model):
    format: Literal[1] = 1
    site: str
    leave_out: list[str] = []
    languages: list[str] = []
    versions: list[str] = []
    index_per_language: bool = False
    algolia: AlgoliaTable = AlgoliaTable()
    imported: ImportedTable | None = None
    moves: list[MoveTable] = []
    categories: dict[str, CategoryTable] = {}

    @classmethod
    def of(cls, blueprint: Blueprint, algolia: AlgoliaTable | None = None) -> Self:
        decisions = blueprint.decisions
        return cls(
            site=blueprint.site,
            leave_out=blueprint.left_out,
            **dict(blueprint.choice),
            algolia=algolia or AlgoliaTable(),
            moves=[
                MoveTable(**move.model_dump(include=set(MoveTable.model_fields))) for move in decisions.moves
            ],
            categories={
                each.key: CategoryTable.of(each, decisions.categories.get(each.key, CategoryDecisions()))
                for each in sorted(blueprint.categories, key=lambda each: each.key)
            },
        )


def as_toml(file: SiteFile, earlier: str = "") -> str:
    """Written into the `earlier` text, so that a person's comments and order stay."""
    values: dict[str, Any] = {"format": file.format} | file.model_dump(exclude_defaults=True)
    values["algolia"] = {"plan": file.algolia.plan} | values.get("algolia", {})
    if not earlier:
        return HEADING + tomlkit.dumps(values)
    with suppress(LookupError, ValueError, TOMLKitError):
        _update(document := tomlkit.parse(earlier), values)
        if SiteFile.model_validate(tomllib.loads(text := tomlkit.dumps(document))) == file:
            return text
    # tomlkit loses its way among tables whose parts lie far apart. The decisions matter more than the order.
    comments = [line.strip() for line in earlier.split("\n") if line.lstrip().startswith("#")]
    return "\n".join([*comments, tomlkit.dumps(values)])


def _update(table: MutableMapping[str, Any], values: dict[str, Any]) -> None:
    for key in [key for key in table if key not in values]:
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _update(table[key], value)
        elif table.get(key) != value:
            table[key] = value
