"""What the classify step makes of a section."""

from pydantic import AliasChoices, Field

from crawler_factory.classify import aggregate
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Vote
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.inventory.tree import Path
from crawler_factory.discovery.outages.fingerprints import Fingerprint

UNSURE = 0.3


class Subcluster(Model):
    """Some or all of a cluster's URLs, of one content type."""

    tree: int
    steps: Path
    family: str
    content_type: str
    count: int
    samples: list[Sample] = []
    unread: list[str] = []
    whole: list[Path] | None = None
    """Every path in it, if there are few."""
    is_single: bool = False
    """One page and its translations, set apart from its cluster."""
    is_minority: bool = False
    """Mixed in with the cluster's other pages, so that its count is an estimate."""
    selector: str | None = None
    """What tells its pages from those of another type at the same node."""
    votes: list[Vote] = []

    @property
    def confidence(self) -> float:
        return confidence_in(self.content_type, self.votes)


class Judged(Model):
    subclusters: list[Subcluster] = Field(validation_alias=AliasChoices("subclusters", "shares"))
    gaps: list[Gap]
    fingerprints: list[Fingerprint] = []
    """Of every address that was tried, to tell an outage by."""


def confidence_in(content_type: str, votes: list[Vote]) -> float:
    backing = [vote for vote in votes if vote.content_type == content_type]
    return aggregate(backing).confidence if backing else UNSURE
