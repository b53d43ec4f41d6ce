"""What the classifier concludes, and why."""

from typing import Literal

from crawler_factory.models.base import Model

GREEN_FROM = 0.85
YELLOW_FROM = 0.65

Light = Literal["green", "yellow", "amber"]


def light_of(confidence: float) -> Light:
    return "green" if confidence >= GREEN_FROM else "yellow" if confidence >= YELLOW_FROM else "amber"


class Vote(Model):
    """One layer's opinion of a sample of pages."""

    layer: int
    name: str
    content_type: str
    confidence: float
    because: str


class Verdict(Model):
    content_type: str
    confidence: float
    votes: list[Vote]

    @property
    def light(self) -> Light:
        return light_of(self.confidence)


class SiteType(Model):
    """A row of the site rubric."""

    name: str
    confidence: float
    because: str
