"""What the classifier concludes, and why."""

from enum import IntEnum
from typing import Literal

from crawler_factory.core.model import Model

GREEN_FROM = 0.85
YELLOW_FROM = 0.65

Light = Literal["green", "yellow", "amber"]


def light_of(confidence: float) -> Light:
    if confidence >= GREEN_FROM:
        return "green"
    return "yellow" if confidence >= YELLOW_FROM else "amber"


class Layer(IntEnum):
    """The kinds of evidence that a person is shown, in the order that they are shown in."""

    CMS = 1
    URL = 2
    JSON_LD = 3
    OPEN_GRAPH = 4
    MICRODATA = 5
    BYLINE = 6
    STRUCTURE = 7
    LANGUAGE_MODEL = 8


LAYER_LABELS = {
    Layer.CMS: "CMS fingerprint",
    Layer.URL: "URL pattern",
    Layer.JSON_LD: "JSON-LD",
    Layer.OPEN_GRAPH: "Open Graph",
    Layer.MICRODATA: "Microdata and RDFa",
    Layer.BYLINE: "Date and author",
    Layer.STRUCTURE: "Page structure",
    Layer.LANGUAGE_MODEL: "Language model",
}


class Vote(Model):
    """One layer's opinion of a sample of pages."""

    layer: Layer
    name: str
    content_type: str
    confidence: float
    because: str

    @classmethod
    def of(cls, layer: Layer, content_type: str, confidence: float, because: str) -> Vote:
        name, rounded = LAYER_LABELS[layer], round(confidence, 3)
        return cls(layer=layer, name=name, content_type=content_type, confidence=rounded, because=because)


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
