"""The pre-flight report, worked out from the home page and the first sitemaps."""

from collections import Counter

from crawler_factory.classify import SiteSigns, judge_site
from crawler_factory.content import alternates, language_of
from crawler_factory.core.session import Preflight
from crawler_factory.core.shard import Shard
from crawler_factory.discovery.walk.parts import BUCKETS, read_part
from crawler_factory.fetching import Visit
from crawler_factory.job import Job
from crawler_factory.urls import host_of, is_language, origin_of, path_of

USUAL_URLS_A_SITEMAP = 5000
URLS_WALKED_A_SECOND = 200_000
SAMPLE_REQUESTS = (60, 240)
SEEN_URLS = 500


def preflight(job: Job, home: Visit, links: list[str]) -> Preflight:
    area, options = job.session.scope[0], job.session.options
    shards = [shard for shard in job.store.shards.all("sitemap-") if shard.has_entries or shard.vouched_for]
    seen = [*filter(None, map(job.scope.admit, links)), *_some_listed(job, shards)]
    depth = max((shard.depth for shard in shards), default=0)
    crawl_delay = job.fetcher.robots(area.origin).crawl_delay
    signs = SiteSigns(
        origin=area.origin,
        pages=[home.page] if home.page else [],
        urls=seen,
        crawl_delay=crawl_delay,
        sitemap_depth=depth,
        sitemap_count=len(shards),
        cookies=home.result.cookies,
        was_rendered=home.is_client_rendered,
    )
    urls = _estimated_urls(shards)
    elsewhere = [gap.url for shard in shards for gap in shard.all_gaps if gap.kind == "off_site" and gap.url]
    interval = job.fetcher.interval(area.origin)
    low, high = ((len(shards) + requests) * interval for requests in SAMPLE_REQUESTS)
    return Preflight(
        site_type=judge_site(signs),
        sitemap_depth=depth,
        sitemap_count=len(shards),
        estimated_urls=urls,
        estimated_seconds=[
            round(low),
            round(high + (urls[1] / URLS_WALKED_A_SECOND if urls else options.link_seconds)),
        ],
        languages=_languages(job, home, shards),
        sections=_sections(seen, area.path),
        subdomains=_subdomains([*links, *elsewhere], area.origin),
        crawl_delay=crawl_delay,
    )


def _some_listed(job: Job, shards: list[Shard]) -> list[str]:
    part = next((part for shard in shards for part in shard.parts if part.urls), None)
    if part is None:
        return []
    return read_part(job.store, part.name, range(min(BUCKETS, BUCKETS * SEEN_URLS // part.urls + 1)))


def _estimated_urls(shards: list[Shard]) -> list[int] | None:
    known = sum(shard.url_count for shard in shards)
    unread = sum(shard.state == "pending" for shard in shards)
    if not known and not unread:
        return None
    # The one file that we have read says little about the others, hence so wide a range.
    typical = max((shard.url_count for shard in shards), default=0) or USUAL_URLS_A_SITEMAP
    return [
        known + unread * typical // 4,
        known + unread * max(typical, min(USUAL_URLS_A_SITEMAP, typical * 20)),
    ]


def _languages(job: Job, home: Visit, shards: list[Shard]) -> list[str]:
    codes = [root.rpartition("/")[2] for root in job.session.language_roots]
    for shard in shards:
        codes += [*shard.languages, *filter(is_language, path_of(shard.urls[0]).split("/")[:2])]
    if home.page:
        codes += [*alternates(home.page), language_of(home.page) or ""]
    distinct = {code.lower().replace("_", "-") for code in codes if code}
    return sorted(code for code in distinct if not any(other.startswith(f"{code}-") for other in distinct))


def _sections(urls: list[str], root: str) -> list[str]:
    below = (path_of(url).removeprefix(root).strip("/").partition("/") for url in urls)
    return [f"{root}/{name}" for name, _ in Counter(first for first, _, rest in below if rest).most_common(8)]


def _subdomains(links: list[str], origin: str) -> list[str]:
    site = host_of(origin).removeprefix("www.")
    found = Counter(origin_of(url) for url in links if host_of(url).removeprefix("www.").endswith(f".{site}"))
    return [other for other, _ in found.most_common(30)]
