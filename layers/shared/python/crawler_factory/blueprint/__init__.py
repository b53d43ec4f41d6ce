"""The blueprint, the findings and decisions that it is made from, and its routes."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .category import GENERAL, INDEX_NAME, Category, Group, Route
    from .decisions import (
        UNPREFIXED,
        CategoryDecisions,
        Choice,
        Decisions,
        FieldDecision,
        ImportedMove,
        MergeMove,
        Move,
        SplitMove,
    )
    from .findings import Findings, Relearnt, SplitPages
    from .model import Blueprint
    from .routing.actions import Action, actions_of
    from .routing.check import check_globs, misrouted
    from .routing.choices import chosen_routes, patterns_under, routes_after_leaving_out
    from .routing.globs import escape, globs_of, short_glob
    from .routing.router import Router
    from .stored import Stored, blueprint_numbered, latest_blueprint, save_blueprint, save_findings, stale
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "GENERAL",
    "INDEX_NAME",
    "UNPREFIXED",
    "Action",
    "Blueprint",
    "Category",
    "CategoryDecisions",
    "Choice",
    "Decisions",
    "FieldDecision",
    "Findings",
    "Group",
    "ImportedMove",
    "MergeMove",
    "Move",
    "Relearnt",
    "Route",
    "Router",
    "SplitMove",
    "SplitPages",
    "Stored",
    "actions_of",
    "blueprint_numbered",
    "check_globs",
    "chosen_routes",
    "escape",
    "globs_of",
    "latest_blueprint",
    "misrouted",
    "patterns_under",
    "routes_after_leaving_out",
    "save_blueprint",
    "save_findings",
    "short_glob",
    "stale",
]
