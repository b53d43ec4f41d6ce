"""Checks a session's latest crawl, tests its search, and mends what can be learnt again."""

from collections.abc import Sequence
from pathlib import Path

from crawler_factory.algolia import account_of
from crawler_factory.blueprint import blueprint_numbered, latest_blueprint
from crawler_factory.check import (
    Examination,
    Known,
    asking_here,
    crawled_pages,
    examine,
    left_out,
    mend_extractors,
    page_of,
    queries_of,
    run_search_test,
)
from crawler_factory.core.errors import Advice, NotFoundError
from crawler_factory.crawl import (
    CheckReport,
    Listing,
    Mend,
    SearchTest,
    last_check,
    latest_listing,
    save_check,
)
from crawler_factory.job import Job
from crawler_factory.pipeline import update_mirror
from crawler_factory.search import Engine, LiveSearch, engine_of, uses_link_text
from crawler_factory.services.unreplaced import unreplaced


def check_crawl(
    job: Job,
    cache: Path,
    *,
    own_queries: Sequence[Known] = (),
    live: bool = False,
    mends: Sequence[Mend] = (),
) -> CheckReport:
    """With `live`, the queries go to the indices at Algolia. `mends` are those that led to this crawl."""
    listing = _listing(job)
    blueprint = blueprint_numbered(job.store, listing.blueprint_version)
    with unreplaced(job, listing):
        found = examine(crawled_pages(job, blueprint, listing), judges_types=True)
    if not found.pages:
        advice = Advice("Crawl again.", f"`crawler-factory crawl {job.session.id}` shows why.")
        raise NotFoundError(
            f"No page of crawl {listing.number} gave a record, so nothing was checked.", advice
        )
    with engine_of(job, cache) as engine:
        findings = [*found.findings, *left_out(job, blueprint, engine.has_phrase)]
        search = _test_search(job, listing, engine, [*queries_of(found.sample), *own_queries], live=live)
    report = CheckReport(
        session=job.session.id,
        blueprint_version=blueprint.version,
        crawl=listing.number,
        pages=found.pages,
        findings=findings,
        search=search,
        mends=list(mends),
    )
    save_check(job.store, report)
    return report


def mend(job: Job) -> list[Mend]:
    """Makes a new version of the blueprint, if anything gets better. The records follow at the next crawl."""
    listing, blueprint = _listing(job), latest_blueprint(job.store)
    with unreplaced(job, listing):
        found: Examination = examine(
            crawled_pages(job, blueprint_numbered(job.store, listing.blueprint_version), listing)
        )
    if mends := mend_extractors(job, blueprint, found):
        update_mirror(job)
    return mends


def latest_check(job: Job) -> CheckReport:
    if report := last_check(job.store):
        return report
    advice = Advice("Check it first.", f"`crawler-factory check {job.session.id}` does that.")
    raise NotFoundError("This session has not been checked.", advice)


def _listing(job: Job) -> Listing:
    if listing := latest_listing(job.store):
        return listing
    advice = Advice("Crawl first.", f"`crawler-factory crawl {job.session.id}` makes one.")
    raise NotFoundError("There is no finished crawl to check.", advice)


def _test_search(
    job: Job, listing: Listing, engine: Engine, queries: list[Known], *, live: bool
) -> SearchTest:
    wanted = {page_of(known.url) for known in queries}
    having = {
        url
        for _, entry in listing.entries(job.store)
        if entry.records and (url := page_of(entry.page_url)) in wanted
    }
    if not live:

        def test_here(*, link_text: bool) -> SearchTest:
            ask = asking_here(engine, link_text=link_text)
            return run_search_test(queries, ask, having.__contains__, link_text=link_text)

        test = test_here(link_text=uses_link_text(job))
        if test.link_text:
            test.without_link_text = test_here(link_text=False).kinds
        return test
    indices = LiveSearch(job, account_of(job.ports, job.store.ref.tenant, for_crawlers=False))
    test = run_search_test(
        queries,
        lambda known: indices.ask(known.query, link_text=known.may_use_link_text),
        having.__contains__,
        link_text=indices.has_link_text,
    )
    return test.model_copy(update={"where": "algolia"})
