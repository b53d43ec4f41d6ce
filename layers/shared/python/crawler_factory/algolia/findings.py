"""Something that was seen before building."""

from typing import Literal

from crawler_factory.core.model import Model


class BuildFinding(Model):
    level: Literal["fixed", "warning", "blocker"]
    """Whether the config already deals with it, the user should, or the user must."""
    kind: str
    message: str
    url: str | None = None
    category: str | None = None


def blockers_among(findings: list[BuildFinding]) -> list[BuildFinding]:
    return [finding for finding in findings if finding.level == "blocker"]
