"""Follows the typed address to the site's real origin, and explains it when that fails."""

from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.core.gap import Gap
from crawler_factory.core.session import Area
from crawler_factory.discovery.walk.seeds import has_seeds
from crawler_factory.fetching import AGENT, Failure, FetchError, Level, Visit, reservations_of
from crawler_factory.job import Job
from crawler_factory.urls import host_of, is_language, origin_of, path_of, site_name

_ALLOW_LIST = f"Ask its owner to allow-list the agent {AGENT}"
_ADVICE = {
    "unknown_host": Advice("Check the spelling, and that this machine is online."),
    "refused": Advice("Check the address and the port, and that the site is up."),
    "timeout": Advice(
        "Try again later. If a bot wall is stalling us, give a list of URLs.",
        "Try again later. If a bot wall is stalling us, give a list of URLs with --seeds FILE.",
    ),
    "tls": Advice("Have the certificate mended, or type the address with http:// if the site has no TLS."),
    "private_address": Advice("To crawl a private network, name it in CRAWLER_FACTORY_ALLOW_NETWORKS."),
    "robots_unreadable": Advice("Until it answers, nothing may be crawled (RFC 9309). Try again later."),
    "redirect": Advice("Type the address at which the site really answers."),
    "robots": Advice(f"Its owner can let us in with `User-agent: {AGENT}` and `Allow: /`."),
    "blocked": Advice(
        f"{_ALLOW_LIST}, or give a list of its URLs.",
        f"{_ALLOW_LIST} (or a header, which --header sends), or give a list of its URLs with --seeds FILE.",
    ),
    "login": Advice(
        "Give its user name and password, or a token.",
        "Give its user name and password with --basic-auth user:password, or a token with --header.",
    ),
    "wrong_login": Advice(
        "Check the credentials. They go only to the origin typed, so type the one that asks."
    ),
    "crawl_delay": Advice(f"Its owner can set a shorter Crawl-delay under `User-agent: {AGENT}`."),
}


class UnreachableError(CrawlerFactoryError):
    @classmethod
    def at(cls, url: str, cause: str, reason: str) -> UnreachableError:
        return cls(f"Cannot crawl {url}: {reason}.", _ADVICE.get(cause, Advice("Try again later.")))


class _RefusedError(Exception):
    """With the URL and the reason. The ladder has no further rung."""


def land(job: Job) -> tuple[Visit, Area]:
    """The home page, which may be dead, and the sub-tree that the typed address stands for."""
    try:
        home, area = _reach_home(job)
    except _RefusedError as refusal:
        return _do_without_the_site(job, *refusal.args), _area(job.session.url, job.session.url)
    if job.session.options.job == "discover":
        job.update("probe", reservations=reservations_of(job.fetcher, home.result))
    if job.store.session().ladder_level == Level.REFUSED:  # The owner has let us in since.
        job.fetcher.ladder.reach(Level.PLAIN, "http")
    job.update("probe", gaps=home.html.gaps if home.html else [])
    return home, area


def _do_without_the_site(job: Job, url: str, reason: str) -> Visit:
    if not has_seeds(job):
        job.fetcher.ladder.reach(Level.REFUSED, "http")
        raise UnreachableError.at(url, "blocked", reason)
    job.fetcher.ladder.reach(Level.SEEDS_ONLY, "none")
    job.update("probe", gaps=[Gap(kind="blocked", case="seeds_only", detail=reason, url=url)])
    return Visit(Failure(asked=url, url=url, cause="blocked", problem=reason, refused=True))


def _reach_home(job: Job) -> tuple[Visit, Area]:
    url = _answering_address(job)
    home = job.pages.visit(url)
    result = home.result
    if not isinstance(result, Failure):
        return home, _area(url, result.url)
    if result.cause == "robots":
        robots = job.fetcher.robots(origin_of(result.url))
        if not robots.patterns("allow") and not robots.allows(f"{_area(url, result.url).root}/any-page"):
            raise UnreachableError.at(result.url, "robots", "its robots.txt closes it to crawlers")
    elif result.status == 401:
        cause = "wrong_login" if job.session.has_credentials else "login"
        raise UnreachableError.at(result.url, cause, "it asks for a login (401)")
    elif result.refused:
        raise _RefusedError(url, result.problem)
    elif result.cause not in ("status", "too_large", "too_slow"):
        raise UnreachableError.at(result.url, result.cause, result.problem)
    return home, _area(url, result.url)


def _answering_address(job: Job) -> str:
    """With no scheme typed, a site that has no https at all is tried on http, as a browser would."""
    url = job.session.url
    options = [url] if job.session.scheme_typed else [url, url.replace("https://", "http://", 1)]
    errors = []
    for option in dict.fromkeys(options):
        try:
            job.fetcher.robots(origin_of(option))
        except FetchError as error:
            if error.is_refusal:
                raise _RefusedError(option, f"for robots.txt, {error}") from None
            errors.append(error)
            if error.cause not in ("refused", "timeout") and "wrong version" not in error.reason:
                break
        else:
            return option
    if errors[0].cause == "timeout" and has_seeds(job):
        raise _RefusedError(url, errors[0].reason)  # Some walls say nothing at all.
    raise UnreachableError.at(url, errors[0].cause, errors[0].reason)


def _area(typed: str, landed: str) -> Area:
    wanted, reached = _folder(typed), _folder(landed)
    same_site = site_name(host_of(typed)) == site_name(host_of(landed))
    if (same_site and not wanted) or (f"{reached}/".startswith(f"{wanted}/") and wanted):
        return Area(origin=origin_of(landed), path=wanted)
    # The sub-tree has moved. A language that the server chose for us is no part of what was asked for.
    head, _, last = reached.rpartition("/")
    return Area(origin=origin_of(landed), path=head if is_language(last) else reached)


def _folder(url: str) -> str:
    """A file such as /docs/index.html stands for its folder."""
    folder, _, name = path_of(url).rpartition("/")
    return (
        folder
        if not name or name.endswith((".html", ".htm", ".php", ".aspx", ".xml", ".txt", ".gz"))
        else f"{folder}/{name}"
    )
