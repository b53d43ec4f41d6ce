"""The unit that gets a content type."""

from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Vote
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.inventory.tree import Path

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
    """The evidence that a person is shown."""
    purity: float = 1
    """The share of its URLs that are expected to be like its samples."""
    confidence: float = UNSURE
    is_kept: bool = False
    """Whether it goes to the general index, being of a type that gets none but not shown to add nothing."""
    is_gone: bool = False
    """Whether every page that was tried answered 404 or 410."""
