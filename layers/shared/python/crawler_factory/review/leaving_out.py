"""Leaves the pages under a path out of every crawler."""

from collections import Counter

from crawler_factory.algolia import estimated_counts
from crawler_factory.blueprint import (
    Blueprint,
    Decisions,
    Route,
    Router,
    patterns_under,
    routes_after_leaving_out,
)
from crawler_factory.core.errors import UsageError
from crawler_factory.discovery import TWINS, Inventory
from crawler_factory.job import Job
from crawler_factory.review.edits import LeaveOut
from crawler_factory.review.splitting import MOST_COUNTED
from crawler_factory.urls import REST


def decide_to_leave_out(decisions: Decisions, blueprint: Blueprint, edit: LeaveOut) -> str:
    path = edit.path.strip()
    if edit.restore:
        if path not in decisions.left_out:
            raise UsageError(f"{path} is not left out. These are: {', '.join(decisions.left_out) or 'none'}.")
        decisions.left_out.remove(path)
        return f"Took {path} in again"
    check_path(blueprint, path)
    decisions.left_out = list(dict.fromkeys([*decisions.left_out, path]))
    return f"Left out {path}"


def check_path(blueprint: Blueprint, path: str) -> None:
    pattern = patterns_under(blueprint, path)[-1]
    if not any(pattern.overlaps(root.then(REST)) for root in blueprint.roots):
        raise UsageError(f"{path} is not on {blueprint.site}.")
    if all(pattern.contains(root.then(REST)) for root in blueprint.roots):
        raise UsageError(f"{path} is the whole site. Name a part of it.")


def leave_out(job: Job, blueprint: Blueprint, paths: list[str]) -> None:
    """Changes `blueprint`, and takes those pages off its groups' counts."""
    blueprint.left_out = paths
    if paths:
        before = _counts(job, blueprint.routes)
        after = _counts(job, routes_after_leaving_out(blueprint))
        for _, group in blueprint.owners().values():
            group.url_count = max(0, group.url_count - before[group.id] + after[group.id])


def _counts(job: Job, routes: list[Route]) -> Counter[str]:
    inventory, router = Inventory.of(job), Router(routes)
    if inventory.url_count > MOST_COUNTED / 10:  # This is counted anew for every version.
        return estimated_counts(job, routes)
    return Counter(
        route.group
        for family, text in inventory.texts()
        for url in text.decode().split()
        if family != TWINS and (route := router.by_address(url, family))
    )
