"""The probe step, and the person's answer to its report."""

from collections.abc import Sequence

from crawler_factory.content import alternates, links_on
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import UsageError
from crawler_factory.core.gap import Gap
from crawler_factory.core.session import Answer, Area, Session
from crawler_factory.core.shard import Shard
from crawler_factory.discovery.probe.landing import land
from crawler_factory.discovery.probe.preflight import preflight
from crawler_factory.discovery.walk.guesses import (
    OTHER_NAMES,
    USUAL_NAME,
    folders_to_try,
    guess_under_language_roots,
)
from crawler_factory.discovery.walk.leases import enqueue
from crawler_factory.discovery.walk.shards import walk_shard
from crawler_factory.fetching import Failure
from crawler_factory.job import Job
from crawler_factory.urls import Scope, host_of, language_root, normalise, origin_of, path_of, site_name

GLIMPSED_SITEMAPS = 6


def probe_site(job: Job, deadline: Deadline) -> bool:
    """Find the real origin and the sitemaps, and make the pre-flight report."""
    home, area = land(job)
    links = [*alternates(home.page).values(), *links_on(home.page)] if home.page else []
    roots = {language_root(url) for url in [home.result.url, *links] if Scope([area]).on_site(url)}
    job.update("probe", home=home.result.url, scope=[area], language_roots=sorted(filter(None, roots)))
    _find_sitemaps(job, area, deadline)
    _glimpse_sitemaps(job, deadline)
    for shard in guess_under_language_roots(job, list(job.store.shards.all("sitemap-")))[:GLIMPSED_SITEMAPS]:
        walk_shard(job, shard, deadline)
    job.update("probe", preflight=preflight(job, home, links))
    return True


def confirm_scope(job: Job, deadline: Deadline) -> bool:
    """Goes by the person's answer to the report: all, one sub-tree, or subdomains too. May wait for it."""
    session = job.session
    if session.options.waits_for_answer and not session.answer:
        job.store.wait_for_answer()
        return False
    answer = session.answer or Answer(subdomains=session.options.subdomains)
    first, home, origins = scope_asked_for(job, answer.subtree, answer.subdomains)
    if answer.subtree or origins:
        # The sitemaps read so far were filtered for the old scope.
        for shard in job.store.shards.all("sitemap-"):
            if shard.parts:
                job.store.shards.change(
                    shard.id, lambda old: old.model_copy(update={"state": "pending", "parts": []})
                )
        _set_scope(job, first, origins, deadline)
    job.update("confirm", home=home)
    return True


def answer_given(session: Session) -> Answer:
    """The answer that leads to the session's scope again."""
    was_narrowed = not path_of(session.url).startswith(session.scope[0].path)
    return Answer(
        subtree=session.home if was_narrowed else None,
        subdomains=[area.origin for area in session.scope[1:]],
    )


def scope_asked_for(
    job: Job, subtree: str | None, subdomains: Sequence[str]
) -> tuple[Area, str | None, list[str]]:
    """The first area, its home page and the further origins. Raises UsageError, and fetches nothing."""
    assert job.session.preflight, "set by the probe"
    first, home = job.session.scope[0], job.session.home
    if subtree:
        if not (home := job.scope.admit(normalise(subtree, first.root + "/") or "")):
            raise UsageError(f"{subtree!r} is not a path inside {first.root}/.")
        first = Area(origin=first.origin, path=path_of(home).rstrip("/"))
    seen = job.session.preflight.subdomains if "all" in subdomains else []
    return first, home, seen + [_subdomain_origin(job, name) for name in subdomains if name != "all"]


def _subdomain_origin(job: Job, name: str) -> str:
    """From `docs`, `docs.example.com` or a whole URL."""
    assert job.session.preflight, "set by the probe"
    origin = job.session.scope[0].origin
    scheme, site = origin.partition("://")[0], site_name(origin)
    typed = name if "://" in name else f"{scheme}://{name if '.' in name else f'{name}.{site}'}"
    url = normalise(typed)
    if not url or not host_of(url).endswith("." + host_of(origin).removeprefix("www.")):
        raise UsageError(f"{name!r} is not a subdomain of {site}.")
    seen = (other for other in job.session.preflight.subdomains if host_of(other) == host_of(url))
    return origin_of(url) if "://" in name else next(seen, origin_of(url))


def _set_scope(job: Job, first: Area, origins: list[str], deadline: Deadline) -> None:
    areas, gaps = {first.origin: first}, []
    for origin in origins:
        result = job.pages.visit(f"{origin}/").result
        if isinstance(result, Failure) and result.cause not in ("status", "robots"):
            gaps.append(Gap(kind="subdomain", detail=result.problem, url=origin, incomplete=True))
            continue
        real = origin_of(result.url) if host_of(result.url) == host_of(origin) else origin
        areas.setdefault(real, Area(origin=real))
    job.update("confirm", scope=list(areas.values()), gaps=job.session.gaps + gaps)
    for area in areas.values():
        _find_sitemaps(job, area, deadline)


def _find_sitemaps(job: Job, area: Area, deadline: Deadline) -> None:
    def is_there(url: str) -> bool:
        enqueue(job, [Shard.of_sitemap(url, "guessed")])
        return _has_entries(job, url, deadline)

    declared = [job.scope.on_site(url) or url for url in job.fetcher.robots(area.origin).sitemaps]
    declared = [url for url in declared if not url.endswith("/robots.txt")]
    enqueue(job, [Shard.of_sitemap(url, "declared") for url in declared])
    found = any(_has_entries(job, url, deadline) for url in declared[:GLIMPSED_SITEMAPS])
    typed_file = job.session.url if job.session.url.endswith((".xml", ".xml.gz")) else None
    folders = folders_to_try(area.root)
    usual = [*filter(None, [typed_file]), *(f"{folder}/{USUAL_NAME}" for folder in folders)]
    if found:
        # robots.txt may declare only a news sitemap. The walk looks in the usual places as well.
        enqueue(job, [Shard.of_sitemap(url, "guessed") for url in usual])
        return
    in_usual_places = [url for url in usual if is_there(url)]
    if in_usual_places:
        return
    for name in OTHER_NAMES:
        for folder in dict.fromkeys([area.root, area.origin]):
            if is_there(f"{folder}/{name}"):
                return


def _has_entries(job: Job, url: str, deadline: Deadline) -> bool:
    walk_shard(job, Shard.sitemap_id(url), deadline)
    shard = job.store.shards.get(Shard.sitemap_id(url))
    return bool(shard and shard.has_entries)


def _glimpse_sitemaps(job: Job, deadline: Deadline) -> None:
    """Go down the indexes as far as a first file of pages, for an estimate. The walk keeps all of this."""
    for _ in range(GLIMPSED_SITEMAPS):
        shards = list(job.store.shards.all("sitemap-"))
        pending = [shard for shard in shards if shard.state == "pending" and shard.vouched_for]
        if not pending or deadline.passed or any(shard.parts for shard in shards):
            return
        walk_shard(job, max(pending, key=lambda shard: shard.depth).id, deadline)
