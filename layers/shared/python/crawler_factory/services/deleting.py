"""Deletes a session, with all that it stores. The audit trail, and whatever is at Algolia, stay."""

from pathlib import Path

from crawler_factory.algolia import Ledger, last_start
from crawler_factory.core.errors import Advice, ConflictError
from crawler_factory.crawl import crawl_state
from crawler_factory.job import Job
from crawler_factory.services.operations import CRAWLING, Launcher
from crawler_factory.storage import newest_first


def delete_session(job: Job, launcher: Launcher, cache: Path) -> None:
    tenant, state = job.store.ref.tenant, crawl_state(job.store)
    if job.session.earlier:
        raise ConflictError("This is a re-discovery.", Advice("Delete the discovery that it belongs to."))
    own = [
        job,
        *(
            job.sibling(each.id)
            for each in newest_first(job.ports.table, tenant)
            if job.session.id in each.earlier
        ),
    ]
    is_crawling = state.is_under_way and launcher.is_at_work(job, CRAWLING)
    if is_crawling or any(each.session.status == "discovering" and launcher.is_at_work(each) for each in own):
        raise ConflictError("This site is being read.", Advice("Stop that, or wait for it to end."))
    if start := last_start(job):
        ledger = Ledger(job.ports, tenant, start.app_id)
        with ledger.locked():
            made = ledger.site(job.session.scope[0].root)
            for crawler in made.crawlers.values():
                crawler.session = "" if crawler.session == job.session.id else crawler.session
            ledger.save(made)
    job.audit("deleted", f"The discovery of {job.session.url}")
    for each in reversed(own):  # The session goes last, so that what is cut short can be asked for again.
        each.forget_credentials()
        for file in (cache / tenant).glob(f"{each.session.id}-*"):
            file.unlink(missing_ok=True)
        each.store.delete_all()
