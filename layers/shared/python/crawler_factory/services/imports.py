"""Sends an imported crawler to Algolia, or compares it with ours."""

import json
from pathlib import Path

from crawler_factory.algolia import (
    BuildOptions,
    BuildPlan,
    BuildRefusedError,
    CrawlerApi,
    Deployment,
    Ledger,
    account_of,
)
from crawler_factory.core.errors import Advice, NotFoundError, UsageError
from crawler_factory.crawl import latest_listing
from crawler_factory.importing import (
    CRAWLER_FILE,
    CrawlerComparison,
    Imported,
    compare_crawlers,
    read_crawler,
    read_crawler_file,
    read_live_crawler,
    save_crawler_comparison,
)
from crawler_factory.job import Job, Ports
from crawler_factory.review import SITE_FILE, read_site_file
from crawler_factory.services.operations import RivalRequest
from crawler_factory.services.unreplaced import unreplaced
from crawler_factory.storage import Trail


def imported_in(folder: Path) -> Imported | None:
    """None if it is a folder of ours."""
    table = read_site_file(folder).values.imported if (folder / SITE_FILE).exists() else None
    return read_crawler_file(folder / CRAWLER_FILE, table.name) if table else None


def crawler_named(ports: Ports, tenant: str, source: str) -> Imported:
    """A file, an imported folder, or else a live crawler's name."""
    path = Path(source)
    if path.is_dir():
        if imported := imported_in(path):
            return imported
        raise UsageError(f"{path} holds no imported crawler.")
    if path.exists() or "/" in source or path.suffix in (".js", ".json"):
        return read_crawler_file(path)
    return read_live_crawler(account_of(ports, tenant), source)


def apply_imported(
    ports: Ports, tenant: str, imported: Imported, options: BuildOptions, *, writes: bool
) -> BuildPlan:
    """`writes` only after a person's yes."""
    account = account_of(ports, tenant)
    ledger, site, wanted = (
        Ledger(ports, tenant, account.app_id),
        f"imported {imported.name}",
        [imported.wanted_in(account.app_id)],
    )
    deployment = Deployment(account, ledger, site, imported.origins, options.overwrite, options.adopt)
    with CrawlerApi(account) as api, ledger.locked():
        plan = deployment.plan(api, made := ledger.site(site), wanted, options.plan or "free")
        if plan.blockers:
            raise BuildRefusedError(plan.blockers)
        if writes:
            plan.findings += deployment.write(
                api, made, wanted, "", lambda what: Trail(ports.table, tenant).add("built", what, None)
            )[2]
    return plan


def must_be_for_the_site(job: Job, imported: Imported) -> None:
    if not any(job.scope.on_site(f"{origin}/") for origin in imported.origins):
        raise UsageError(
            f"That crawler is for {', '.join(imported.origins)[:200]}, "
            f"and this session for {job.session.url}."
        )


def compare_with(job: Job, imported: Imported, cache: Path) -> CrawlerComparison:
    must_be_for_the_site(job, imported)
    if not (listing := latest_listing(job.store)):
        raise NotFoundError("There is no finished crawl to compare with.", Advice("Crawl first."))
    with unreplaced(job, listing):
        comparison = compare_crawlers(job, listing, imported, cache)
    save_crawler_comparison(job, comparison)
    return comparison


def without_secrets(job: Job, request: RivalRequest) -> RivalRequest:
    """A request is stored, and a pasted config may have a key in it. What is sure to fail is refused at
    once.
    """
    if request.crawler:
        return RivalRequest(crawler=request.crawler)
    must_be_for_the_site(job, rival := read_crawler(request.config or "", "That config"))
    return request.model_copy(update={"config": json.dumps(rival.config)})
