"""The blueprint, the findings and decisions that it is made from, and its routes."""

lazy from .category import GENERAL, INDEX_NAME, Category, Group, Route
lazy from .decisions import (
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
lazy from .findings import Findings, Relearnt, SplitPages
lazy from .model import Blueprint
lazy from .routing.actions import Action, actions_of
lazy from .routing.check import check_globs, misrouted
lazy from .routing.choices import chosen_routes, patterns_under, routes_after_leaving_out
lazy from .routing.globs import escape, globs_of, short_glob
lazy from .routing.router import Router
lazy from .stored import Stored, blueprint_numbered, latest_blueprint, save_blueprint, save_findings, stale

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
