"""A picture of a site: the sections under one path, by size and category. It reads no inventory."""

from collections import Counter, defaultdict

from crawler_factory.blueprint import Router, latest_blueprint, routes_after_leaving_out
from crawler_factory.core.model import Model
from crawler_factory.discovery import TWINS, SiteStructure
from crawler_factory.job import Job
from crawler_factory.urls import path_of

MOST_SECTIONS = 24
LEAST_PAGES = 2
COPIES, NOBODY = "(copies)", "(none)"


class Section(Model):
    path: str | None
    """None for the pages that are in no section of their own."""
    count: int
    categories: dict[str, int]
    """By key. Pages that have none are under "(copies)" or "(none)"."""


class SiteMap(Model):
    path: str
    sections: list[Section]
    is_estimated: bool


def sections_under(job: Job, path: str) -> SiteMap:
    blueprint, path = latest_blueprint(job.store), "/" + f"{path.strip('/')}/".lstrip("/")
    router, owners = Router(routes_after_leaving_out(blueprint)), blueprint.owners()
    sizes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    seen, is_estimated = Counter[str](), False
    for cluster in SiteStructure.of(job).census.clusters:
        urls = [url for url in cluster.sample if f"{path_of(url)}/".startswith(path)]
        is_estimated |= bool(urls) and not cluster.is_whole
        for url, group in zip(urls, router.groups_of(urls, cluster.family), strict=True):
            name = path_of(url)[len(path) :].partition("/")[0]
            key = COPIES if cluster.family == TWINS else owners[group][0].key if group in owners else NOBODY
            sizes[name][key] += cluster.count / len(cluster.sample)
            seen[name] += 1
    for category in filter(
        lambda each: each.has_documents, blueprint.categories
    ):  # The census has only pages.
        known = [url for group in category.groups for url in (*group.samples, *group.unread)]
        for url in filter(lambda url: path_of(url).startswith(path), known):
            name = path_of(url)[len(path) :].partition("/")[0]
            sizes[name][category.key] += category.url_count / len(known)
            seen[name] += 1
            is_estimated |= len(known) < category.url_count
    largest = sorted(
        (name for name in sizes if name and seen[name] >= LEAST_PAGES),
        key=lambda name: -sum(sizes[name].values()),
    )
    sections = [_section(f"{path}{name}/", [sizes.pop(name)]) for name in largest[:MOST_SECTIONS]]
    return SiteMap(
        path=path,
        sections=sections + [_section(None, list(sizes.values()))] * bool(sizes),
        is_estimated=is_estimated,
    )


def _section(path: str | None, parts: list[dict[str, float]]) -> Section:
    keys = dict.fromkeys(key for part in parts for key in part)
    counts = {key: round(sum(part.get(key, 0) for part in parts)) for key in keys}
    return Section(path=path, count=sum(counts.values()), categories=counts)
