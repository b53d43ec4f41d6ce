"""The ways in which crawlers go wrong that can be seen beforehand, from what the discovery saved."""

from collections.abc import Iterator

from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.entry_points import MAX_LISTED, MAX_TWINS, MOST_LOOKED_AT, EntryPointFinder
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.blueprint import Blueprint, Category
from crawler_factory.fetching import Html, Robots, last_saved_robots
from crawler_factory.job import Job
from crawler_factory.urls import is_version, origin_of, path_of

ALGOLIA_AGENT = "Algolia Crawler"
ALGOLIA_ADDRESS = "34.66.202.43"


def check_site(
    job: Job, blueprint: Blueprint, finder: EntryPointFinder, crawlers: list[Crawler]
) -> Iterator[BuildFinding]:
    session, gaps = job.session, {gap.kind: gap for gap in reversed(blueprint.gaps)}
    if origin_of(session.url) != (origin := session.scope[0].origin):
        yield BuildFinding(
            level="fixed",
            kind="redirect",
            message=f"The address typed redirects, so the patterns name {origin}.",
        )
    if fault := finder.sitemap_fault:
        fits = blueprint.url_count <= MOST_LOOKED_AT and all(
            each.url_count <= MAX_LISTED for each in crawlers
        )
        cure = (
            "The crawlers are given today's URLs, and follow links."
            if fits
            else "Mend it: the crawlers must rely on links."
        )
        message = f"Algolia may not be able to use a sitemap. {fault.reason} {cure}"
        yield BuildFinding(
            level="fixed" if fits else "warning", kind="sitemap", message=message, url=fault.url
        )
    if (other := gaps.get("off_site")) and other.count >= blueprint.url_count / 10:
        yield BuildFinding(
            level="warning",
            kind="sitemap_host",
            message=f"{other.reason} Have it name {origin}.",
            url=other.url,
        )
    if finder.twins:
        fits = len(finder.twins) < MAX_TWINS
        cure = "The second spellings are excluded." if fits else "Redirect one spelling to the other."
        message = f"Pages answer at two addresses, such as /a and /a/, and would be indexed twice. {cure}"
        yield BuildFinding(
            level="fixed" if fits else "warning", kind="slash_twins", message=message, url=finder.twins[0]
        )
    if (twin := gaps.get("twin")) and twin.url and (saved := job.pages.saved(twin.url)) and saved.html:
        own, named = (_versions(url) for url in (twin.url, saved.html.canonical or twin.url))
        if own != named:
            message = "Pages are not indexed, as their canonical names another version. Is that meant?"
            yield BuildFinding(level="warning", kind="old_canonical", message=message, url=twin.url)
    if (dead := gaps.get("dead_page")) and dead.status == 404 and blueprint.home_client_rendered:
        message = (
            "The app's routes answer 404, and Algolia skips those. Have the server answer 200 with the app."
        )
        yield BuildFinding(level="warning", kind="app_routes", message=message, url=dead.url)
    if session.transport != "http" or "blocked" in gaps:
        message = f"The site refuses plain crawlers. Allow the agent {ALGOLIA_AGENT}, at {ALGOLIA_ADDRESS}."
        yield BuildFinding(level="warning", kind="bot_wall", message=message)
    if session.has_credentials:
        message = (
            "The site's credentials are not put into the configs. Add them in Algolia, under requestOptions. "
            "Anyone with the public search key can then read what is crawled."
        )
        yield BuildFinding(level="warning", kind="credentials", message=message)
    if session.preflight and (delay := session.preflight.crawl_delay or 0) > 1:
        message = (
            f"robots.txt asks for {delay:g} s between requests, but Algolia's lowest rate is one a second."
        )
        yield BuildFinding(level="warning", kind="crawl_delay", message=message)
    if blueprint.paused:
        yield BuildFinding(
            level="warning", kind="paused", message="The walk is paused, so the site is larger than forecast."
        )


def check_category(job: Job, category: Category, crawler: Crawler) -> Iterator[BuildFinding]:
    def finding(level: str, kind: str, message: str, url: str | None = None) -> BuildFinding:
        return BuildFinding.model_validate(
            {"level": level, "kind": kind, "message": message, "url": url, "category": category.name}
        )

    files = {origin: last_saved_robots(job.store, origin) for origin in map(origin_of, crawler.sample_urls)}
    rules = {origin: Robots(file, ALGOLIA_AGENT) for origin, file in files.items() if file}
    closed = [
        url
        for url in crawler.sample_urls
        if origin_of(url) in rules and not rules[origin_of(url)].allows(url)
    ]
    if closed:
        message = f"robots.txt closes pages to Algolia. Add `User-agent: {ALGOLIA_AGENT}` with `Allow: /`."
        yield finding("blocker" if closed == crawler.sample_urls else "warning", "robots", message, closed[0])
    saved = [visit.result for url in crawler.sample_urls if (visit := job.pages.saved(url))]
    if saved and all(isinstance(result, Html) and result.noindex for result in saved):
        yield finding(
            "blocker",
            "noindex",
            "Every sampled page is marked noindex. Remove the mark, or exclude it.",
            saved[0].url,
        )
    if crawler.config.ignore_canonical_to:
        yield finding(
            "fixed", "canonical", "Canonicals lead off the site or in a circle, so the crawler ignores them."
        )
    if crawler.config.render_java_script:
        yield finding("fixed", "rendering", "Pages are built by scripts, so the crawler renders them.")


def _versions(url: str) -> list[str]:
    return list(filter(is_version, path_of(url).split("/")))
