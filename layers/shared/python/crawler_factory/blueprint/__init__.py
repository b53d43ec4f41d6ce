"""The blueprint, and the two things that it is made from: our findings and a person's decisions."""

from crawler_factory.blueprint.category import INDEX_NAME, Category, Group, Route
from crawler_factory.blueprint.decisions import UNPREFIXED, Choice, Decisions
from crawler_factory.blueprint.findings import Findings
from crawler_factory.blueprint.model import Blueprint

__all__ = [
    "INDEX_NAME",
    "UNPREFIXED",
    "Blueprint",
    "Category",
    "Choice",
    "Decisions",
    "Findings",
    "Group",
    "Route",
]
