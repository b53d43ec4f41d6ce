"""The site's top folders, sized from the census and judged from their saved pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from contextlib import suppress
from datetime import date, timedelta
from statistics import median
from urllib.parse import unquote

from crawler_factory.blueprint import Blueprint, Router
from crawler_factory.content import Content, Page, bounded, text_of
from crawler_factory.discovery import Cluster, SiteStructure
from crawler_factory.job import Job
from crawler_factory.services.report.listed import Listed
from crawler_factory.services.report.manifest import Branch, Quality, SampledPage, SiteSection

PRESENT_WORDS = 400
THIN_WORDS = 200
STALE_AFTER = timedelta(days=548)
SAMPLES = 5
ROUTED_A_CLUSTER = 20
_DATED = "meta[property='article:modified_time'], meta[property='article:published_time'], time[datetime]"
_LINKED_DATE = re.compile(r'"date(?:Modified|Published)"\s*:\s*"([\d-]{10})')


def sections_of(
    job: Job,
    blueprint: Blueprint,
    structure: SiteStructure,
    listed: Listed,
    saved: Container[str],
    today: date,
) -> list[SiteSection]:
    """Largest first."""
    areas = [tree.area for tree in structure.trees]
    prefixes = {area.root: area.root if len(areas) > 1 else area.path for area in areas}
    clusters: dict[str, list[Cluster]] = defaultdict(list)
    for cluster in structure.census.clusters:
        clusters[prefixes[areas[cluster.tree].root] + _path(cluster.steps[:1])].append(cluster)
    router, sections = Router(blueprint.routes), {}
    categories = {group: category.name for group, (category, _) in blueprint.owners().items()}
    for path, same in clusters.items():
        branches: Counter[str] = Counter()
        for cluster in same:
            if len(cluster.steps) > 1:
                branches[path + _path(cluster.steps[1:2])] += cluster.count
        urls = [
            url for cluster in sorted(same, key=lambda c: -c.count) for url in cluster.sample if url in saved
        ]
        pages = [visit.page for url in urls[:SAMPLES] if (visit := job.pages.saved(url)) and visit.page]
        own = [_sampled(page) for page in pages if job.scope.on_site(page.url)]
        sections[path] = SiteSection(
            path=path,
            url_count=sum(cluster.count for cluster in same),
            types=_types(same, router, categories),
            branches=[Branch(path=name, url_count=count) for name, count in branches.most_common()],
            quality="external" if pages and not own else quality_of(own, today),
            samples=own or [_sampled(page) for page in pages],
        )
    for url in listed.documents:
        area = job.scope.area_of(url) or areas[0]
        path = f"{prefixes.get(area.root, '')}/{unquote(''.join(listed.folders_of(url)[:-1][:1]))}"
        if path not in sections:
            sections[path] = SiteSection(path=path, quality="documents_only")
        sections[path].document_count += 1
    return sorted(sections.values(), key=lambda each: (-each.url_count - each.document_count, each.path))


def quality_of(samples: list[SampledPage], today: date) -> Quality:
    if not samples:
        return "not_read"
    dates = [page.dated for page in samples if page.dated]
    if 2 * len(dates) > len(samples) and today - max(dates) > STALE_AFTER:
        return "stale"
    words = median(page.words for page in samples)
    if words >= PRESENT_WORDS and median(page.headings for page in samples) >= 1:
        return "present"
    return "thin" if words < THIN_WORDS else "brief"


def _path(steps: tuple[str, ...]) -> str:
    return "/" + "/".join(unquote(step[1:]) + ("" if step[0] == "=" else "*") for step in steps)


def _types(clusters: list[Cluster], router: Router, categories: dict[str, str]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for cluster in clusters:
        sample = cluster.sample[:ROUTED_A_CLUSTER]
        share, left_over = divmod(cluster.count, len(sample))
        for place, url in enumerate(sample):
            route = router.by_address(url, cluster.family)
            counts[categories[route.group] if route else "Other"] += share + 1 if place < left_over else share
    return dict(counts.most_common())


def _sampled(page: Page) -> SampledPage:
    page = bounded(page)
    content = Content.of(page)
    stated = [node.attrs.get("content") or node.attrs.get("datetime") or "" for node in page.tree.css(_DATED)]
    dates = []
    for text in stated + _LINKED_DATE.findall(page.text):
        with suppress(ValueError):
            dates.append(date.fromisoformat(text[:10]))
    return SampledPage(
        url=page.url,
        title=text_of(page.tree.css_first("title"))[:200],
        words=len(content.words),
        headings=len(content.root.css("h1, h2, h3, h4, h5, h6")),
        dated=max(dates, default=None),
    )
