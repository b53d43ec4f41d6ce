"""What a stage is made of. There are three kinds, and both runners know how to run each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.session import Options
from crawler_factory.core.task import TaskResult
from crawler_factory.job import Job

Function = Literal["probe", "walker", "classify"]
"""The Lambda functions that run stages. Each has only the libraries that its stages need."""


@dataclass(frozen=True)
class Single:
    """One call."""

    run: Callable[[Job, Deadline], bool]
    """False if it is to be called again."""


@dataclass(frozen=True)
class Batch:
    """A number of tasks that is known beforehand. On AWS they are a Map state."""

    plan: Callable[[Job], int]
    """How many tasks there are."""
    task: Callable[[Job, int, Deadline], bool]
    """False if time ran out."""
    finish: Callable[[Job], object] = lambda job: None
    at_once: int | None = None
    """On one machine. By default, one for each core."""
    fetches: bool = True
    """Whether its tasks may need the browser."""


@dataclass(frozen=True)
class Queue:
    """Shards that may find further shards. On AWS they are SQS messages."""

    plan: Callable[[Job], list[str]]
    """The shards that are due. The stage is over when there are none."""
    task: Callable[[Job, str, Deadline], TaskResult]
    counts: str
    """What its tasks' `urls` are, for the progress bar."""


@dataclass(frozen=True)
class Stage:
    name: str
    label: str | None
    """For the progress bar, if it has one."""
    function: Function
    steps: Callable[[], Single | Batch | Queue]
    """A function, so that a stage's code is loaded only by those who run it."""
    in_processes: bool = False
    """Whether, on one machine, its tasks get worker processes and not threads."""
    is_heavy: bool = False
    """Whether one of its tasks keeps a core busy, so that more processes than cores gain nothing."""
    applies: Callable[[Options], bool] = lambda options: True
