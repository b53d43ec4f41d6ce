"""What we have found out about a site, with none of a person's decisions in it."""

from typing import Literal

from crawler_factory.blueprint.category import Group
from crawler_factory.blueprint.decisions import Move
from crawler_factory.blueprint.model import Blueprint
from crawler_factory.core.model import Model
from crawler_factory.extract import Extractor, Trial


class Relearnt(Model):
    """An extractor that was learnt after the discovery: for another content type, or in a repair."""

    extractor: Extractor
    samples: list[str]
    trial: Trial
    held_out: bool


class SplitPages(Model):
    """A group's pages on one side of a split."""

    url_count: int
    samples: list[str]
    unread: list[str]


class Findings(Model):
    format: Literal[1] = 1
    blueprint: Blueprint
    """As it would be if nobody had decided anything."""
    relearnt: dict[str, dict[str, Relearnt]] = {}
    """By group, and then by content type."""
    splits: dict[str, dict[str, SplitPages]] = {}
    """By the split's key, and then by group. Counting may mean reading the whole inventory."""
    moves_made: list[Move] = []
    """Those that are in `blueprint` already, because it was migrated from format 1."""

    def extractor_of(self, group_id: str, content_type: str) -> Extractor | None:
        """As it was learnt, if it has been for this type."""
        if relearnt := self.relearnt.get(group_id, {}).get(content_type):
            return relearnt.extractor
        found = self.group_behind(group_id)
        return found.extractor if found and found.extractor.content_type == content_type else None

    def group_behind(self, group_id: str) -> Group | None:
        """The group as it was found. Each split of it adds a dot and a key to its id."""
        owners = self.blueprint.owners()
        while group_id and group_id not in owners:
            group_id = group_id.rpartition(".")[0]
        return owners[group_id][1] if group_id else None
