"""Puts a session's evidence together."""

from collections.abc import Iterator

from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import ConflictError
from crawler_factory.crawl import last_check
from crawler_factory.discovery import SiteStructure
from crawler_factory.fetching import Robots, last_saved_robots
from crawler_factory.job import Job
from crawler_factory.services.report.checklists import Checklists
from crawler_factory.services.report.findings import finding_of
from crawler_factory.services.report.listed import Listed
from crawler_factory.services.report.manifest import Manifest, RobotsRules, SiteSection
from crawler_factory.services.report.mentions import Mentions
from crawler_factory.services.report.probing import Prober
from crawler_factory.services.report.sections import sections_of

MOST_SAVED_PAGES = 500
"""That are parsed for their text. The records of a crawl are all searched."""


def manifest_of(job: Job, checklists: Checklists | None = None, deadline: Deadline = NEVER) -> Manifest:
    """It may probe the site, so close `job` afterwards. No probe is started after the `deadline`."""
    session, checklists = job.session, checklists or Checklists.read()
    if session.pruned:
        raise ConflictError("This session was pruned, and its evidence with it. Report on a later one.")
    blueprint = latest_blueprint(job.store)
    structure = SiteStructure.of(job)
    day = (session.finished_at or session.created_at).date()
    saved = _saved_urls(job, blueprint, structure)
    listed, prober, doubt = Listed(job, checklists), Prober(job, deadline), _doubt(blueprint)
    mentions = Mentions(job, checklists.concepts + checklists.documents, saved[:MOST_SAVED_PAGES])
    documents = [
        finding_of(item, listed.document(item), prober, mentions.of(item), doubt)
        for item in checklists.documents
    ]
    # What is on both lists, as the annual report is, cannot be absent as a concept once its file is listed.
    files = {each.name: each.url for each in documents if each.decided_by == "inventory"}
    concepts = [
        finding_of(item, listed.page(item) or files.get(item.name), prober, mentions.of(item), doubt)
        for item in checklists.concepts
    ]
    elsewhere = dict.fromkeys(each.url for each in concepts if each.state == "external")
    return Manifest(
        **blueprint.model_dump(
            include={"session", "site", "url_count", "document_count", "paused", "languages"}
        ),
        blueprint_version=blueprint.version,
        site_type=blueprint.site_type.name,
        discovered_on=day,
        coverage=blueprint.coverage,
        scope=[area.root for area in session.scope],
        subdomains=session.preflight.subdomains if session.preflight else [],
        robots=list(_robots(job)),
        opt_outs=blueprint.reservations,
        gaps=blueprint.gaps,
        sections=sections_of(job, blueprint, structure, listed, set(saved), day)
        + [SiteSection(path=url, quality="external") for url in elsewhere if url],
        pages_searched=len(mentions.searched),
        concepts=concepts,
        documents=documents,
        check=last_check(job.store),
    )


def _saved_urls(job: Job, blueprint: Blueprint, structure: SiteStructure) -> list[str]:
    """The home page first. Probed pages are not among them: a soft 404 may quote the path asked for."""
    urls = [job.session.home or job.session.url]
    urls += [url for _, group in blueprint.owners().values() for url in group.samples]
    urls += [url for cluster in structure.census.clusters for url in cluster.sample]
    digests = job.pages.digests()
    return [url for url in dict.fromkeys(urls) if digest(url) in digests]


def _doubt(blueprint: Blueprint) -> str | None:
    if blueprint.coverage.level == "low":
        return "Coverage is too low to call it absent."
    return "The discovery is paused, with links still to read." if blueprint.paused else None


def _robots(job: Job) -> Iterator[RobotsRules]:
    for origin in dict.fromkeys(area.origin for area in job.session.scope):
        if file := last_saved_robots(job.store, origin):
            robots = Robots(file)
            yield RobotsRules(
                origin=origin,
                status=file.status,
                allow=robots.patterns("allow"),
                disallow=robots.patterns("disallow"),
                crawl_delay=robots.crawl_delay,
            )
