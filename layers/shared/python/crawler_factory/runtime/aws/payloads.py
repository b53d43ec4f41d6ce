"""What the pipeline's state machine passes around. It carries keys, and never URLs."""

import os
from typing import Literal

from crawler_factory.core.session import SessionRef
from crawler_factory.pipeline import Function, TrackName


class Task(SessionRef):
    """One task of a `Batch`: a partition, a section or a group."""

    stage: str
    round: int
    index: int
    browser: bool
    finished: bool = False


class ExecutionState(SessionRef):
    track: TrackName = "discovery"
    then: Literal["go", "wait", "tasks", "renew", "end"] = "go"
    worker: Function | Literal["browser"] = "probe"
    browser: bool = False
    """Whether the session has been found to need one."""
    seconds: int = 0
    """How long to wait."""
    tasks: list[Task] = []
    begun: dict[str, int] = {}
    """How many tasks of the present round and stage have been handed out."""
    events: int = 0
    """About how many are in the execution's history."""

    def go(self) -> ExecutionState:
        return self.model_copy(update={"then": "go", "seconds": 0, "tasks": []})

    def wait(self) -> ExecutionState:
        """Twice as long as the last time, unless something has happened since."""
        seconds = min(max(1, 2 * self.seconds), int(os.environ["CRAWLER_FACTORY_POLL_SECONDS"]))
        return self.go().model_copy(update={"then": "wait", "seconds": seconds})
