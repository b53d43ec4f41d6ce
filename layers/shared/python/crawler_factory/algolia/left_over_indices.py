"""Pushed indices that a blueprint no longer has, as after an exclusion or a rename, and deleting them."""

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.marks import mark_in
from crawler_factory.algolia.push_result import last_push
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.errors import Advice, ConflictError, NotFoundError, UsageError
from crawler_factory.job import Job
lazy from crawler_factory.algolia.push_checks import crawled_indices


def left_over_in(made: MadeForSite, blueprint: Blueprint) -> list[str]:
    return sorted(made.pushed - _wanted_by(blueprint))


def recorded_left_over(job: Job, blueprint: Blueprint) -> list[str]:
    """With no request. Empty if another session has pushed the site since, as that one may want them."""
    if not (push := last_push(job)):
        return []
    made = Ledger(job.ports, job.store.ref.tenant, push.app_id).site(job.session.scope[0].root)
    return left_over_in(made, blueprint) if made.pushed_by in ("", job.session.id) else []


def warning_of(index: str) -> BuildFinding:
    message = (
        f"The pushed index {index} is no longer in the blueprint, so the search key is to stop covering it. "
        "Replace any search page that names it. It keeps its records until it is deleted."
    )
    return BuildFinding(level="warning", kind="left_over_index", message=message)


def delete_left_over(job: Job, account: Account, index: str, typed: str) -> None:
    """It goes by the index's mark, so that it works on any machine and spares what is not ours."""

    if typed.strip() != index:
        raise UsageError(f"Nothing was deleted. To confirm, type: {index}")
    if index in _wanted_by(latest_blueprint(job.store)):
        raise ConflictError(f"The blueprint still has {index}.", Advice("Exclude its category first."))
    search, ledger = SearchApi.of(account), Ledger(job.ports, job.store.ref.tenant, account.app_id)
    search.while_waiting = ledger.renew
    with ledger.locked():
        made, exists = ledger.site(job.session.scope[0].root), index in search.indices()
        mark = mark_in(search.settings(index), index) if exists else None
        is_ours = bool(mark and mark.site == made.site and mark.pushed) if exists else index in made.pushed
        if not is_ours:
            raise NotFoundError(f"No index {index[:80]!r} was pushed for this site, so nothing was deleted.")
        if crawler := crawled_indices(account, made).get(index):
            raise ConflictError(f"The crawler {crawler} writes to {index}, so it was not deleted.")
        if exists:
            search.delete_index(index)
            job.audit("deleted", f"The index {index} in {account.app_id}")
        made.pushed.discard(index)
        made.indices.pop(index, None)
        made.synonyms.pop(index, None)
        ledger.save(made)


def _wanted_by(blueprint: Blueprint) -> set[str]:
    return {category.index_name for category in blueprint.categories if category.selected}
