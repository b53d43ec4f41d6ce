"""How long a step may go on starting new work."""

import math
import time
from dataclasses import dataclass


class OutOfTime(Exception):
    """Unwinds a step from deep inside. It has saved its progress, and is to be called again."""


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.time() + seconds)

    @property
    def passed(self) -> bool:
        return time.time() >= self.at


NEVER = Deadline()
