"""What a stage's task reports to whichever runner started it."""

from crawler_factory.core.model import Model


class TaskResult(Model):
    finished: bool
    """Whether this call finished the shard. If it is still to do, the stage's plan will name it again."""
    found: list[str] = []
    """The ids of new shards."""
    urls: int = 0
