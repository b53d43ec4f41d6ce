"""The last step of a discovery. A walk that was taken further keeps all that a person has decided."""

from collections import Counter
from contextlib import suppress
from itertools import count

from crawler_factory.blueprint import (
    Blueprint,
    Decisions,
    Findings,
    Router,
    blueprint_numbered,
    save_blueprint,
)
from crawler_factory.core.errors import ConflictError
from crawler_factory.discovery import assemble
from crawler_factory.job import Job
from crawler_factory.review.parts import findings_and_decisions
from crawler_factory.review.resolving import resolve
from crawler_factory.storage import latest_version


def write_blueprint(job: Job) -> None:
    found, round_ = assemble(job), job.session.round
    # The findings and the decisions are stored in one write, so that no edit can come between them.
    while not (latest := latest_version(job.store)) or latest.round < round_:
        findings, decisions, before = Findings(blueprint=found.model_copy(deep=True)), Decisions(), None
        if latest:
            before = blueprint_numbered(job.store, latest.version)
            earlier, decisions = findings_and_decisions(job, before)
            _keep_group_ids(findings.blueprint, earlier.blueprint, decisions)
        with suppress(ConflictError):  # A slow edit has just landed, or this step was run twice at once.
            save_blueprint(job.store, resolve(job, findings, decisions, before), "Discovered", round=round_)
    job.update("learn", reservations=found.reservations)


def _keep_group_ids(found: Blueprint, earlier: Blueprint, decisions: Decisions) -> None:
    """Groups are numbered by size, so a person's code would otherwise pass to another group's pages."""
    router, owners = Router(found.routes), found.owners()
    shared: Counter[tuple[str, str]] = Counter()
    for _, old in earlier.owners().values():
        for url in old.samples + old.unread:
            for route in router.choices(url):
                if owners[route.group][1].verdict.content_type == old.verdict.content_type:
                    shared[route.group, old.id.partition(".")[0]] += 1
    ids: dict[str, str] = {}
    for (new_id, old_id), _ in shared.most_common():
        if new_id not in ids and old_id not in ids.values():
            ids[new_id] = old_id
    for new_id, (_, group) in owners.items():
        if new_id not in ids:
            numbered = (f"{group.verdict.content_type}-{number}" for number in count(1))
            ids[new_id] = next(id for id in numbered if id not in ids.values() and id not in decisions.groups)
        group.id = ids[new_id]
    for route in found.routes:
        route.group = ids[route.group]
