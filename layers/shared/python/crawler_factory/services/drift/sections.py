"""Compares two inventories, through the routes of one blueprint."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from crawler_factory.blueprint import Blueprint, Category, Router
from crawler_factory.discovery import FOUND, TWINS, Inventory
from crawler_factory.job import Job
from crawler_factory.services.drift.record import Change
from crawler_factory.urls import LANGUAGE_FOLDER, without_documents

LEAST_SECTION = 3
LEAST_GROWTH, LEAST_LOSS = 10, 4
LARGE_SHARE = 0.3
KEPT_EXAMPLES = 20


def pages_of(job: Job) -> Iterator[tuple[list[str], str]]:
    """In batches, each with its family."""
    for _, file, urls in Inventory.of(job).stretches():
        if file.family not in (TWINS, FOUND):
            yield without_documents(urls), file.family


def sections_of(urls: list[str], roots: list[str]) -> list[str]:
    """For each URL that has one, the first folder under the scope's root and under any language."""
    root = "|".join(map(re.escape, roots))
    # A dated or numbered folder is the same section going on.
    section = rf"\n((?:{root})/{LANGUAGE_FOLDER}(?!\d+/)[^/?\n]*+/)(?![?\n])"
    return re.findall(section, "\n".join(["", *urls, ""]))


class Tally:
    def __init__(self, job: Job, blueprint: Blueprint, roots: list[str]) -> None:
        self.sections: Counter[str] = Counter()
        self.groups: Counter[str] = Counter()
        self.examples: dict[str, list[str]] = {}
        """For each group."""
        self.unmatched: set[str] = set()
        router = Router(blueprint.routes)
        for urls, family in pages_of(job):
            self.sections.update(sections_of(urls, roots))
            groups = router.groups_of(urls, family)
            for group, count in Counter(groups).items():
                own = (url for url, its in zip(urls, groups, strict=True) if its == group)
                if group is None:
                    self.unmatched.update(own)
                else:
                    self.groups[group] += count
                    examples = self.examples.setdefault(group, [])
                    examples += islice(own, KEPT_EXAMPLES - len(examples))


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


def new_documents(blueprint: Blueprint, fresh: Blueprint) -> Category | None:
    had_some = any(category.has_documents for category in blueprint.categories)
    return None if had_some else next((each for each in fresh.categories if each.has_documents), None)
