"""What the walk amounts to: the pages found beside the sitemaps', who found each URL, and how sure we are."""

from collections.abc import Mapping

from crawler_factory.content import MenuLink
from crawler_factory.core.coverage import Coverage, SourceReport, SourceState
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.session import Source
from crawler_factory.core.shard import Shard
from crawler_factory.discovery.walk.families import listed_among
from crawler_factory.discovery.walk.seeds import seeds_of
from crawler_factory.discovery.walk.seen_links import SeenLinks
from crawler_factory.discovery.walk.survey import COMPREHENSIVE, Survey
from crawler_factory.fetching import Failure, Html, Redirect, WebPage, is_indexable
from crawler_factory.job import Job
from crawler_factory.urls import Scope, is_document, spellings_of, without_index_file


class WalkResults(Model):
    unlisted: list[str]
    """Inventory URLs that no sitemap has."""
    found_by: dict[Source, set[str]]
    """What each source other than the sitemaps led to."""
    twins: list[str]
    menu: list[MenuLink]
    coverage: Coverage
    gaps: list[Gap]


def walk_results(job: Job, shards: list[Shard]) -> WalkResults:
    seen_links = SeenLinks.of_session(job)
    surveyed = job.store.load("survey", Survey) or Survey()
    sitemaps = [shard for shard in shards if shard.kind == "sitemap"]
    scope, menu = job.scope, {job.scope.on_site(link.url) for link in surveyed.menu}
    live = {
        result.url: result
        for result in seen_links.pages
        if isinstance(result, Html) and scope.admit(result.url) == result.url
    }
    seeds = seeds_of(job)
    documents = set(filter(is_document, seen_links.linked))
    wondered = {spelling for url in [*live, *documents] for spelling in spellings_of(url)}
    wondered |= {*seeds.urls} | {
        canonical for result in live.values() if (canonical := result.original(scope))
    }
    listed = listed_among(job.store, sitemaps, wondered)
    unlisted = sorted(
        _distinct_pages(live, listed | {*seeds.urls}, scope) | ({*documents, *seeds.urls} - listed)
    )

    known = listed | set(unlisted)
    landings = {result.asked: result.url for result in seen_links.pages}
    sources: dict[Source, set[str]] = {
        "navigation": {url for url in menu if url in seen_links.linked},
        "links": seen_links.linked | {job.session.home or job.session.url},
        "archives": seen_links.archived,
        "seeds": set(seeds.urls),
    }
    return WalkResults(
        unlisted=unlisted,
        twins=sorted(
            url
            for url, result in live.items()
            if not result.canonical and url not in known and not known.isdisjoint(spellings_of(url))
        ),
        found_by={
            source: urls | {landings[url] for url in urls & landings.keys()}
            for source, urls in sources.items()
        },
        coverage=_coverage(sitemaps, seen_links, surveyed, sources),
        gaps=[*seen_links.gaps, *seeds.gaps.values()],
        menu=[
            link.model_copy(update={"url": landings.get(url := scope.on_site(link.url) or link.url, url)})
            for link in surveyed.menu
        ],
    )


def _distinct_pages(live: Mapping[str, WebPage | Redirect], listed: set[str], scope: Scope) -> set[str]:
    """The indexable pages that the sitemaps lack, each under one address."""
    originals: dict[str, str] = {}
    for url in sorted(live, key=lambda url: (live[url].points_elsewhere, len(url), url)):
        result = live[url]
        if not is_indexable(result) or not listed.isdisjoint(spellings_of(url)):
            continue
        original = result.original(scope)
        if original and (original in listed or (original in live and not live[original].original(scope))):
            continue
        originals.setdefault(without_index_file(url), url)
    return set(originals.values())


def _coverage(
    sitemaps: list[Shard], seen_links: SeenLinks, surveyed: Survey, sources: dict[Source, set[str]]
) -> Coverage:
    refusals = sum(1 for result in seen_links.pages if isinstance(result, Failure) and result.refused)
    links_blocked = refusals * 2 > len(seen_links.pages)
    has_archives = any(
        isinstance(result, Html) and result.asked in seen_links.later_pages for result in seen_links.pages
    )

    def state(source: Source, worked: bool) -> SourceState:
        if not seen_links.pages:
            return "skipped"
        if links_blocked:
            return "blocked"
        return "worked" if worked and sources[source] else "none"

    reports = [
        _sitemaps_report(sitemaps),
        SourceReport(source="navigation", state=state("navigation", True), urls=len(sources["navigation"])),
        SourceReport(
            source="links", state=state("links", bool(seen_links.linked)), urls=len(seen_links.linked)
        ),
        SourceReport(source="archives", state=state("archives", has_archives), urls=len(sources["archives"])),
    ]
    worked = sum(report.state in ("worked", "partial") for report in reports)
    comprehensive = reports[0].state == "worked" and (surveyed.sitemap_coverage or 0) >= COMPREHENSIVE
    if sources["seeds"]:
        reports.append(SourceReport(source="seeds", state="worked", urls=len(sources["seeds"])))
    coverage = Coverage(level="medium", sitemap_share=surveyed.sitemap_coverage, sources=reports)
    if worked <= 1 or links_blocked:
        coverage.level = "low"
    elif worked == 4 and comprehensive:
        coverage.level = "high"
    return coverage


def _sitemaps_report(shards: list[Shard]) -> SourceReport:
    urls = sum(shard.url_count for shard in shards)
    failed = any(shard.state == "failed" for shard in shards)
    state: SourceState = "partial" if failed else "worked"
    if not urls:
        state = "failed" if failed else "none"
        if any(gap.kind == "blocked" for shard in shards for gap in shard.gaps):
            state = "blocked"
    return SourceReport(source="sitemaps", state=state, urls=urls)
