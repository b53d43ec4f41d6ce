"""How a crawler comes to its pages (by sitemaps, links or a list), and where it must not go."""

import fnmatch
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from urllib.parse import parse_qsl

from crawler_factory.algolia.listing_links import ListingLinks
from crawler_factory.algolia.targets import Target
from crawler_factory.blueprint import Action, Blueprint, Router, actions_of, escape
from crawler_factory.core.gap import Gap
from crawler_factory.discovery import (
    COMPREHENSIVE,
    TWINS,
    UNLISTED,
    Cluster,
    Inventory,
    SiteStructure,
    family_of,
    tool_behind,
)
from crawler_factory.job import Job
from crawler_factory.urls import REST, TRACKING_PARAMETERS, Pattern, host_of, names_in, origin_of

MAX_LISTED = 9999
MOST_LOOKED_AT = 100_000
PAGES_UNLIKE_A_TOOL = 3
MAX_TWINS = 2000
SMALL_SITE = 5000
FEW_PAGES, MANY_LISTED = 50, 200
TWINS_A_GLOB = 100
SITEMAP_FAULTS = ("twin_origin", "relative", "sitemap_fault")
"""We read such a sitemap, but Algolia may well not."""


@dataclass
class EntryPoints:
    actions: list[Action]
    start_urls: list[str]
    sitemaps: list[str]
    extra_urls: list[str]
    hubs: list[Pattern]
    """Pages to read for their links."""
    keep_out: list[str]
    """Globs."""
    ignored_parameters: list[str]


class EntryPointFinder:
    def __init__(self, job: Job, blueprint: Blueprint) -> None:
        self._job = job
        self._blueprint = blueprint
        self._inventory = Inventory.of(job)
        self.sitemap_fault = next(_sitemap_faults(job, blueprint), None)

    def of(self, target: Target) -> EntryPoints:
        blueprint, groups = self._blueprint, target.category.groups
        families = {family for group in groups for family in group.families}
        is_faulty = self.sitemap_fault is not None
        actions = [action for action in actions_of(target.routes) if action.group in {g.id for g in groups}]
        # Where the patterns name each page, no link can lead to a new one.
        patterns = [pattern for action in actions for pattern in action.patterns]
        may_grow = not all(names_in(step) for pattern in patterns for step in pattern.steps)
        # Nor are a few such pages worth a sitemap of the whole site, each of whose URLs is billed.
        if not may_grow and target.url_count <= FEW_PAGES and self._listed_in(families) > MANY_LISTED:
            return self._by_name_alone(target, actions)
        follows_links = UNLISTED in families or is_faulty
        is_sparse = is_faulty or (blueprint.coverage.sitemap_share or 0) < COMPREHENSIVE
        # Any page may link to a new document, but it is not worth reading a large site for one.
        is_sparse |= target.category.has_documents and blueprint.url_count <= SMALL_SITE
        hubs = []
        if follows_links and may_grow:
            hubs = [root.then(REST) for root in blueprint.roots] if is_sparse else self._listings_for(target)
        # Today's pages are named where nothing else is sure to lead to them. Links find tomorrow's.
        named = families if is_faulty else families & {UNLISTED}
        router = Router(target.routes)
        own = (
            url for url in islice(self._inventory.urls(named), MOST_LOOKED_AT) if target.takes(router, url)
        )
        homes = [
            self._job.session.home or blueprint.site,
            *(area.root + "/" for area in self._job.session.scope[1:]),
        ]
        sitemaps = {url for family in families for url in blueprint.sitemaps.get(family, [])}
        return EntryPoints(
            actions=actions,
            start_urls=homes if follows_links else [],
            sitemaps=sorted(sitemaps)[:MAX_LISTED],
            extra_urls=sorted(own)[:MAX_LISTED],
            hubs=hubs,
            keep_out=self._traps_for(target, router)
            + _exactly([url for url in self.twins if target.takes(router, url)]),
            ignored_parameters=self._ignored_parameters,
        )

    def fetched_for(self, crawlers: list[tuple[Target, EntryPoints]]) -> int:
        """About how many URLs one crawler would fetch for these targets. It may fetch all that its sitemaps
        list.
        """
        blueprint = self._blueprint
        hubs = {hub for _, points in crawlers for hub in points.hubs}
        if any(root.then(REST) in hubs for root in blueprint.roots):
            return blueprint.url_count
        given = {url for _, points in crawlers for url in points.sitemaps}
        families = {family for family, urls in blueprint.sitemaps.items() if given.intersection(urls)}
        if given & self._indexes:
            families = set(blueprint.sitemaps)
        read = {route.group for route in blueprint.routes if route.pattern in hubs}
        listings = sum(group.url_count for id, (_, group) in blueprint.owners().items() if id in read)
        named = sum(len(points.extra_urls) + len(points.start_urls) for _, points in crawlers)
        least = sum(target.url_count for target, _ in crawlers)
        return max(least, min(blueprint.url_count, self._listed_in(families) + named + listings))

    def _by_name_alone(self, target: Target, actions: list[Action]) -> EntryPoints:
        router, groups = Router(target.routes), target.category.groups
        known = [url for group in groups for url in (*group.samples, *group.unread)]
        if len(set(known)) < target.url_count:
            known = list(self._inventory.urls({family for group in groups for family in group.families}))
        urls = sorted({url for url in known if target.takes(router, url)})
        twins = _exactly([url for url in self.twins if target.takes(router, url)])
        return EntryPoints(
            actions, urls or [self._blueprint.site], [], [], [], twins, self._ignored_parameters
        )

    def _listed_in(self, families: Container[str]) -> int:
        return sum(
            each.count for each in self._clusters if each.family in families and each.family != UNLISTED
        )

    @cached_property
    def _clusters(self) -> list[Cluster]:
        return SiteStructure.of(self._job).census.clusters

    @cached_property
    def _indexes(self) -> set[str]:
        """The sitemaps that are given in place of a family's own files, and so list the others' too."""
        return {
            url
            for family, urls in self._blueprint.sitemaps.items()
            for url in urls
            if family_of(url) != family
        }

    @cached_property
    def _ignored_parameters(self) -> list[str]:
        """Not one that tells the site's own pages apart."""
        views = sorted({gap.pattern for gap in self._blueprint.gaps if gap.pattern and gap.kind == "view"})
        queries = (url.partition("?")[2] for each in self._clusters for url in each.sample)
        used = {
            name.lower() for query in queries if query for name, _ in parse_qsl(query, keep_blank_values=True)
        }
        return [glob for glob in (*TRACKING_PARAMETERS, *views) if not fnmatch.filter(used, glob.lower())]

    @cached_property
    def twins(self) -> list[str]:
        return [*sorted(islice(self._inventory.urls({TWINS}), MAX_TWINS)), *self._inventory.twins][:MAX_TWINS]

    def _traps_for(self, target: Target, router: Router) -> list[str]:
        """Not a tool's address that the site's own list shows to be that of pages, as ?action=info may be."""
        gaps = self._blueprint.gaps
        endless = {_trap_glob(gap.pattern) for gap in gaps if gap.pattern and gap.kind == "endless"}
        tools = {gap.pattern for gap in gaps if gap.pattern and gap.kind == "tool"}
        if not tools:
            return sorted(endless)
        listed = Counter(glob for url, glob in self._listed_tools if target.takes(router, url))
        return sorted(
            endless | {glob for glob in tools if listed[glob] < min(PAGES_UNLIKE_A_TOOL, target.url_count)}
        )

    @cached_property
    def _listed_tools(self) -> list[tuple[str, str | None]]:
        samples = SiteStructure.of(self._job).census.interleaved_samples()
        return [(url, tool.pattern) for url in samples if (tool := tool_behind(url))]

    def _listings_for(self, target: Target) -> list[Pattern]:
        """The home page, and the listings but for those that were seen to lead elsewhere."""
        own = {group.id for group in target.category.groups}
        return self._blueprint.roots + [
            pattern for pattern, groups in self._leads.items() if groups is None or groups & own
        ]

    @cached_property
    def _leads(self) -> dict[Pattern, set[str] | None]:
        """For each listing's pattern, the groups that its samples link to, if it has samples."""
        listings = {
            g.id: g for category, g in self._blueprint.owners().values() if category.content_type == "listing"
        }
        leads: dict[Pattern, set[str] | None] = {
            r.pattern: None for r in self._blueprint.routes if r.group in listings
        }
        router = Router(self._blueprint.routes)
        for url, links in ListingLinks.of(self._job, self._blueprint).by_page.items():
            if route := next((each for each in router.choices(url) if each.group in listings), None):
                linked = {each.group for link in links for each in router.choices(link)}
                leads[route.pattern] = (leads.get(route.pattern) or set()) | linked
        return leads


def _sitemap_faults(job: Job, blueprint: Blueprint) -> Iterator[Gap]:
    yield from (gap for gap in blueprint.gaps if gap.kind in SITEMAP_FAULTS)
    hosts = {host_of(area.origin) for area in job.session.scope}
    for url in chain.from_iterable(blueprint.sitemaps.values()):
        if host_of(url) not in hosts:
            yield Gap(kind="sitemap_fault", case="other_host", url=url)


def _exactly(urls: list[str]) -> list[str]:
    """Globs for these URLs, and not for their twins with or without a slash."""
    paths = defaultdict(list)
    for url in urls:
        paths[origin_of(url)].append(escape(url.removeprefix(origin_of(url))).replace("..", r".\."))
    batches = (
        (escape(origin), same[start : start + TWINS_A_GLOB])
        for origin, same in paths.items()
        for start in range(0, len(same), TWINS_A_GLOB)
    )
    return [origin + (some[0] if len(some) == 1 else "{" + ",".join(some) + "}") for origin, some in batches]


def _trap_glob(shape: str) -> str:
    """In a URL shape's path a lone star stands for a number, and must not catch the words beside it."""
    path, mark, query = shape.partition("?")
    glob = "".join(
        {"*": "+([0-9])", "**": "**"}.get(piece, escape(piece)) for piece in re.split(r"(\*+)", path)
    )
    # The shape has its parameters in order of name. A real URL may have them in any.
    if "&" in query:
        query = "&".join("*" for _ in query.split("&"))
    return glob + escape(mark) + "*".join(map(escape, query.split("*")))
