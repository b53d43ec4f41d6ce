"""Compares two inventories, through the routes of one blueprint."""

from collections import Counter
from collections.abc import Iterator

from crawler_factory.addresses.kinds import is_document
from crawler_factory.addresses.languages import is_language
from crawler_factory.blueprint import Blueprint
from crawler_factory.drift.record import Change
from crawler_factory.job import Job
from crawler_factory.merge.families import TWINS
from crawler_factory.merge.inventory import Inventory
from crawler_factory.routing.router import Router

LEAST_SECTION = 3
LEAST_GROWTH, LEAST_LOSS = 10, 4
LARGE_SHARE = 0.3
KEPT_EXAMPLES = 20


def pages_of(job: Job) -> Iterator[tuple[str, str]]:
    return (
        (url, family)
        for url, family in Inventory.of(job).urls(job)
        if family != TWINS and not is_document(url)
    )


def section_of(url: str, roots: list[str]) -> str | None:
    """The first folder under the scope's root, and under a language if there is one."""
    root = next((root for root in roots if url.startswith(f"{root}/")), None)
    if root is None:
        return None
    folders = url[len(root) :].partition("?")[0].removesuffix("/").split("/")[1:-1]
    depth = 2 if folders and is_language(folders[0]) else 1
    # A dated or numbered folder is the same section going on.
    if len(folders) < depth or folders[depth - 1].isdigit():
        return None
    return "/".join([root, *folders[:depth], ""])


class Tally:
    def __init__(self, job: Job, blueprint: Blueprint, roots: list[str]) -> None:
        self.sections: Counter[str] = Counter()
        self.groups: Counter[str] = Counter()
        self.examples: dict[str, list[str]] = {}
        """For each group."""
        self.unmatched: set[str] = set()
        router = Router(blueprint.routes)
        for url, family in pages_of(job):
            if section := section_of(url, roots):
                self.sections[section] += 1
            if route := router.by_address(url, family):
                self.groups[route.group] += 1
                if self.groups[route.group] <= KEPT_EXAMPLES:
                    self.examples.setdefault(route.group, []).append(url)
            else:
                self.unmatched.add(url)


def inventory_changes(blueprint: Blueprint, old: Tally, new: Tally, *, complete: bool) -> Iterator[Change]:
    added = [name for name, n in new.sections.items() if n >= LEAST_SECTION and name not in old.sections]
    for name in sorted(added):
        count = new.sections[name]
        message = f"{name} is new, with {count:,} pages."
        yield Change(kind="new_section", message=message, section=name, before=0, after=count)
    for name, count in sorted(old.sections.items()):
        if complete and count >= LEAST_SECTION and name not in new.sections:
            message = f"{name} has gone. It had {count:,} pages."
            yield Change(kind="vanished_section", message=message, section=name, before=count, after=0)
    for category in blueprint.categories:
        before, after = (sum(tally.groups[group.id] for group in category.groups) for tally in (old, new))
        moved = after - before >= LEAST_GROWTH or (complete and before - after >= LEAST_LOSS)
        if moved and abs(after - before) >= LARGE_SHARE * before:
            message = f"{category.name} went from {before:,} pages to {after:,}."
            yield Change(kind="count", message=message, category=category.name, before=before, after=after)
    if urls := sorted(new.unmatched - old.unmatched):
        message = f"No crawler matches {len(urls):,} of the new URLs, such as {urls[0]}."
        yield Change(kind="unmatched", message=message, after=len(urls), examples=urls[:KEPT_EXAMPLES])
