"""Keeps a discovery from taking an outage's notice, or a wall, for the site's pages."""

from crawler_factory.classify import read_page
from crawler_factory.content import Page
from crawler_factory.core.verdict import Layer, Vote
from crawler_factory.discovery.grouping.subclusters import Subcluster
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.outages.detector import MANY, WHOLE_SITE, Outage
from crawler_factory.discovery.outages.fingerprints import Fingerprint, fingerprint_of
from crawler_factory.discovery.outages.recorded import detector_for, outages_of
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.discovery.walk.seen_links import SeenLinks
from crawler_factory.fetching import Html, Visit, WebPage, last_saved_robots
from crawler_factory.job import Job

UNREAD_CONFIDENCE = 0.5
LINKED_PAGES = 300
MOST_WORDS_IN_A_NOTICE = 60


def find_outages(job: Job, sampled: list[Fingerprint]) -> list[Outage]:
    if known := outages_of(job):  # This step is being run again, and the notices are forgotten by now.
        return known
    detector = detector_for(job)
    outages = detector.outages(sampled)
    affected = {url for outage in outages for url in outage.urls}
    # What only links lead to is not in the inventory if it fails, redirects or is marked noindex.
    linked = _linked_fingerprints(job, sampled)
    for outage in detector.outages([*linked, *sampled], only_linked=True):
        if affected.isdisjoint(outage.urls):
            outages.append(outage)
    outages = outages or _lone_notice(job)
    home = job.pages.saved(job.session.home or job.session.url)
    if home and (fingerprint := fingerprint_of(home)):
        for outage in outages:
            if outage.shows_in(fingerprint):
                outage.folders = [WHOLE_SITE]
    return outages


def _linked_fingerprints(job: Job, sampled: list[Fingerprint]) -> list[Fingerprint]:
    known = {fingerprint.url for fingerprint in sampled}
    fingerprints = []
    for result in SeenLinks.of_session(job).pages[:LINKED_PAGES]:
        if result.asked not in known:
            saved = job.pages.saved(result.asked) if isinstance(result, Html) and result.noindex else None
            fingerprints.append(fingerprint_of(saved or Visit(result), [UNLISTED]))
    return [fingerprint for fingerprint in fingerprints if fingerprint]


def _lone_notice(job: Job) -> list[Outage]:
    """A notice on every path leads nowhere, so the only other address that shows it is robots.txt."""
    origin = job.session.scope[0].origin
    if Inventory.of(job).url_count >= MANY or not (robots := last_saved_robots(job.store, origin)):
        return []
    home = job.pages.saved(job.session.url) or job.pages.saved(job.session.home or job.session.url)
    fingerprint = home and fingerprint_of(home)
    if not (fingerprint and fingerprint.text) or (
        fingerprint.text.words > MOST_WORDS_IN_A_NOTICE and not fingerprint.is_gate
    ):
        return []  # A site of one page may well answer every path with it.
    result = WebPage(asked=f"{origin}/robots.txt", url=robots.url)
    other = fingerprint_of(Visit(result, Page(robots.url, robots.text)))
    outage = Outage(example=fingerprint, urls=[fingerprint.url, result.asked], folders=[WHOLE_SITE])
    is_an_app = bool(home and home.is_client_rendered)
    return [outage] if other and outage.shows_in(other) and not is_an_app else []


def set_aside(subclusters: list[Subcluster], outages: list[Outage]) -> None:
    """Takes the notices out of the samples. What was judged by them is judged by its address alone."""
    affected = {url for outage in outages for url in outage.urls}
    affected |= {outage.example.landing for outage in outages if outage.example.landing}
    for subcluster in subclusters:
        notices = [sample.url for sample in subcluster.samples if sample.url in affected]
        is_hidden = not subcluster.samples and any(
            outage.covers(url) for outage in outages for url in subcluster.unread
        )
        subcluster.samples = [sample for sample in subcluster.samples if sample.url not in affected]
        subcluster.unread = [*notices, *subcluster.unread]
        if notices or is_hidden:
            vote = vote_by_address(subcluster.unread[0], subcluster.family)
            subcluster.content_type, subcluster.votes = vote.content_type, [vote]
            subcluster.confidence, subcluster.is_kept = vote.confidence, False


def vote_by_address(url: str, family: str) -> Vote:
    votes = read_page(Page(url, b""), sitemap=f"/{family}").votes
    vote = next(vote for vote in votes if vote.layer == Layer.URL)
    vote.confidence = min(vote.confidence, UNREAD_CONFIDENCE)
    return vote
