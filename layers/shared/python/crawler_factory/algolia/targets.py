"""Which crawlers a blueprint calls for: one a selected category, or one for each of its languages."""

from collections import Counter
from dataclasses import dataclass

from crawler_factory.blueprint import UNPREFIXED, Blueprint, Category, Route, Router, chosen_routes
from crawler_factory.discovery import SiteStructure
from crawler_factory.job import Job

MAX_NAME = 64


@dataclass
class Target:
    key: str
    name: str
    category: Category
    routes: list[Route]
    url_count: int
    language: str | None = None
    """If its index is for one alone."""

    def takes(self, router: Router, url: str) -> bool:
        return bool(router.group_among(url, [group.id for group in self.category.groups]))


def estimated_counts(job: Job, routes: list[Route]) -> Counter[str]:
    """URLs by group, from the census: exact for a small site, and as quick for a huge one."""
    router, counts = Router(routes), Counter[str]()
    for cluster in SiteStructure.of(job).census.clusters:
        taken = Counter(
            route.group for url in cluster.sample if (route := router.by_address(url, cluster.family))
        )
        counts.update(
            {group: round(cluster.count * found / len(cluster.sample)) for group, found in taken.items()}
        )
    return counts


def targets_of(job: Job, blueprint: Blueprint) -> list[Target]:
    choice, targets = blueprint.choice, []
    languages = choice.languages or [UNPREFIXED, *blueprint.path_languages]
    for language in [None, *languages] if choice.index_per_language else [None]:
        routes = chosen_routes(blueprint, language)
        counts = estimated_counts(job, routes) if routes != blueprint.routes else None
        for category in blueprint.categories:
            # DocSearch's search box asks one index, and filters it by language.
            is_split = (
                choice.index_per_language and category.layout != "docsearch" and not category.has_documents
            )
            count = (
                category.url_count
                if counts is None or category.has_documents
                else sum(counts[group.id] for group in category.groups)
            )
            if category.selected and count and is_split == (language is not None):
                ending = "" if language in (None, UNPREFIXED) else f"_{language}".lower()
                name = category.index_name[: MAX_NAME - len(ending)] + ending
                targets.append(
                    Target(category.key + ending, name, category, routes, count, language if ending else None)
                )
    return targets
