"""What the classify step makes of a section."""

from crawler_factory.cascade import aggregate
from crawler_factory.classify.samples import Sample
from crawler_factory.merge.tree import Path
from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap
from crawler_factory.models.verdict import Vote
from crawler_factory.walk.looks import Look

UNSURE = 0.3


class Share(Model):
    """Some or all of a cell's URLs, of one content type."""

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
    """One page and its translations, set apart from its cell."""
    is_minority: bool = False
    """Mixed in with the cell's other pages, so that its count is an estimate."""
    selector: str | None = None
    """What tells its pages from those of another type at the same node."""
    votes: list[Vote] = []

    @property
    def confidence(self) -> float:
        return confidence_in(self.content_type, self.votes)


class Judged(Model):
    shares: list[Share]
    gaps: list[Gap]
    looks: list[Look] = []
    """Of every address that was tried, to tell an outage by."""


def confidence_in(content_type: str, votes: list[Vote]) -> float:
    backing = [vote for vote in votes if vote.content_type == content_type]
    return aggregate(backing).confidence if backing else UNSURE
