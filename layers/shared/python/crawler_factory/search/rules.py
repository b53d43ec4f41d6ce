"""What an index's settings say of searching, under Algolia's names and with its defaults."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from crawler_factory.core.attributes import attribute_in
from crawler_factory.core.model import Model

Record = dict[str, Any]
NOT_SEARCHED_BY_DEFAULT = ("objectID",)


class Rules(Model):
    model_config = ConfigDict(alias_generator=to_camel, extra="ignore")

    searchable_attributes: list[str] | None = None
    attributes_for_faceting: list[str] | None = None
    ranking: list[str] = ["typo", "geo", "words", "filters", "proximity", "attribute", "exact", "custom"]
    custom_ranking: list[str] | None = None
    attribute_for_distinct: str | None = None
    distinct: int = 0
    typo_tolerance: bool | str = True
    size_for_one_typo: int = Field(4, alias="minWordSizefor1Typo")
    size_for_two_typos: int = Field(8, alias="minWordSizefor2Typos")
    allow_typos_on_numeric_tokens: bool = True
    disable_typo_tolerance_on_attributes: list[str] = []
    ignore_plurals: bool | list[str] = False
    min_proximity: int = 1
    attribute_criteria_computed_by_min_proximity: bool = False
    remove_words_if_no_results: str = "none"

    @cached_property
    def searched(self) -> list[list[str]]:
        """In order of importance. Attributes in one entry, parted by commas, are equal."""
        return [
            [name.strip() for name in attribute_in(entry).split(",")]
            for entry in self.searchable_attributes or []
        ]

    @cached_property
    def is_ordered(self) -> list[bool]:
        """Whether a match counts for more near that attribute's start."""
        return [not entry.startswith("unordered(") for entry in self.searchable_attributes or []] or [True]

    @cached_property
    def facets(self) -> list[str]:
        return [attribute_in(entry) for entry in self.attributes_for_faceting or []]

    @cached_property
    def ranked_by(self) -> list[tuple[str, int]]:
        """The custom ranking's attributes, each with -1 if more is better."""
        return [
            (attribute_in(entry), -1 if entry.startswith("desc") else 1)
            for entry in self.custom_ranking or []
        ]

    def searched_values(self, record: Record) -> list[list[str]]:
        names = self.searched or [[name for name in record if name not in NOT_SEARCHED_BY_DEFAULT]]
        return [[str(value) for name in equal for value in values_at(record, name)] for equal in names]

    def custom_key(self, record: Record) -> tuple[float, ...]:
        """Lower is better. A record that lacks an attribute comes last by it. Text is not ranked by."""
        key = []
        for name, sign in self.ranked_by:
            value = next(values_at(record, name), None)
            key.append(sign * value if isinstance(value, int | float) else float("inf"))
        return tuple(key)

    def typos_allowed_in(self, word: str) -> int:
        if not self.typo_tolerance or (word[0].isdigit() and not self.allow_typos_on_numeric_tokens):
            return 0
        return (len(word) >= self.size_for_one_typo) + (len(word) >= self.size_for_two_typos)


def values_at(record: Record, name: str) -> Iterator[str | float]:
    """The plain values in an attribute, which may be nested, as `hierarchy.lvl1` is."""
    value: Any = record
    for step in name.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return _leaves(value)


def _leaves(value: Any) -> Iterator[str | float]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif value is not None:
        yield value
