"""Keeps a discovery from taking an outage's notice, or a wall, for the site's pages."""

from crawler_factory.cascade import read_page
from crawler_factory.cascade.layers import URL_LAYER
from crawler_factory.classify.shares import Share
from crawler_factory.fetching.rules import last_saved_robots
from crawler_factory.fetching.visits import Facts, Visit
from crawler_factory.job import Job
from crawler_factory.merge.inventory import Inventory
from crawler_factory.merge.outages import detector_for, outages_of
from crawler_factory.models.verdict import Vote
from crawler_factory.pages.page import Page
from crawler_factory.walk.families import UNLISTED
from crawler_factory.walk.looks import Look, look_at
from crawler_factory.walk.outages import MANY, WHOLE_SITE, Outage
from crawler_factory.walk.sightings import Sightings

UNREAD_CONFIDENCE = 0.5
LINKED_PAGES = 300
MOST_WORDS_IN_A_NOTICE = 60


def find_outages(job: Job, sampled: list[Look]) -> list[Outage]:
    if known := outages_of(job):  # This step is being run again, and the notices are forgotten by now.
        return known
    detector = detector_for(job)
    outages = detector.outages(sampled)
    affected = {url for outage in outages for url in outage.urls}
    # What only links lead to is not in the inventory if it fails, redirects or is marked noindex.
    linked = _linked_looks(job, sampled)
    for outage in detector.outages([*linked, *sampled], only_linked=True):
        if affected.isdisjoint(outage.urls):
            outages.append(outage)
    outages = outages or _lone_notice(job)
    home = job.pages.saved(job.session.home or job.session.url)
    if home and (look := look_at(home)):
        for outage in outages:
            if outage.shows_in(look):
                outage.folders = [WHOLE_SITE]
    return outages


def _linked_looks(job: Job, sampled: list[Look]) -> list[Look]:
    known = {look.url for look in sampled}
    looks = []
    for facts in Sightings.of_session(job).pages[:LINKED_PAGES]:
        if facts.asked not in known:
            saved = job.pages.saved(facts.asked) if facts.noindex else None
            looks.append(look_at(saved or Visit(facts), [UNLISTED]))
    return [look for look in looks if look]


def _lone_notice(job: Job) -> list[Outage]:
    """A notice on every path leads nowhere, so the only other address that shows it is robots.txt."""
    origin = job.session.scope[0].origin
    if Inventory.of(job).url_count >= MANY or not (robots := last_saved_robots(job.store, origin)):
        return []
    home = job.pages.saved(job.session.url) or job.pages.saved(job.session.home or job.session.url)
    look = home and look_at(home)
    if not (look and look.text) or (look.text.words > MOST_WORDS_IN_A_NOTICE and not look.is_gate):
        return []  # A site of one page may well answer every path with it.
    facts = Facts(asked=f"{origin}/robots.txt", url=robots.url, is_html=True)
    other = look_at(Visit(facts, Page(robots.url, robots.text)))
    outage = Outage(example=look, urls=[look.url, facts.asked], folders=[WHOLE_SITE])
    is_an_app = bool(home and home.facts.client_rendered)
    return [outage] if other and outage.shows_in(other) and not is_an_app else []


def set_aside(shares: list[Share], outages: list[Outage]) -> None:
    """Takes the notices out of the samples. What was judged by them is judged by its address alone."""
    affected = {url for outage in outages for url in outage.urls}
    affected |= {outage.example.landing for outage in outages if outage.example.landing}
    for share in shares:
        notices = [sample.url for sample in share.samples if sample.url in affected]
        is_hidden = not share.samples and any(
            outage.covers(url) for outage in outages for url in share.unread
        )
        share.samples = [sample for sample in share.samples if sample.url not in affected]
        share.unread = [*notices, *share.unread]
        if notices or is_hidden:
            vote = vote_by_address(share.unread[0], share.family)
            share.content_type, share.votes = vote.content_type, [vote]


def vote_by_address(url: str, family: str) -> Vote:
    votes = read_page(Page(url, b""), sitemap=f"/{family}").votes
    vote = next(vote for vote in votes if vote.layer == URL_LAYER)
    vote.confidence = min(vote.confidence, UNREAD_CONFIDENCE)
    return vote
