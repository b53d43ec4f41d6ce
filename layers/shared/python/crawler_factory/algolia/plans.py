"""What each of Algolia's plans allows. The figures are from its price list of October 2026."""

from typing import Literal, NamedTuple

PlanName = Literal["free", "build", "grow", "premium"]
ScheduleName = Literal["daily", "weekly", "monthly", "none"]


class Plan(NamedTuple):
    indices: int
    total_bytes: int | None = None
    records: int | None = None
    crawls: int | None = None
    """URLs fetched in a month."""
    blocks: bool = False
    """Whether passing a limit blocks the application, or is only billed."""


_FREE = Plan(indices=10, total_bytes=1_000_000_000, records=50_000, crawls=5000, blocks=True)
PLANS = {
    "free": _FREE,
    "build": _FREE,  # Its former name.
    "grow": Plan(indices=50, records=100_000),
    "premium": Plan(indices=1000),
}
SCHEDULE_HOURS = {"daily": 24, "weekly": 7 * 24, "monthly": 28 * 24, "none": None}
RUNS_A_MONTH = {"daily": 31, "weekly": 5, "monthly": 1, "none": 1}
"""At most. With no schedule there is still the first crawl."""
