"""A session's blueprints. Each version is stored whole, never changes, and names the one it was made on."""

import secrets
from datetime import UTC, datetime
from typing import Any

from crawler_factory.blueprint.findings import Findings
from crawler_factory.blueprint.model import Blueprint
from crawler_factory.core import advice
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Advice, ConflictError, NotFoundError
from crawler_factory.core.model import Model
from crawler_factory.storage import (
    ApprovedRepair,
    SessionStore,
    Version,
    caught_up_session,
    latest_version,
    repairs_in_force,
    version_numbered,
    version_rows,
)


class Stored(Model):
    blueprint: Blueprint
    edit: dict[str, Any] | None = None
    """Format 1 kept a person's edits as a log, one with each version."""


def latest_blueprint(store: SessionStore) -> Blueprint:
    if latest := latest_version(store):
        return store.must_load(latest.blob, Stored).blueprint
    name = store.ref.session
    if store.session().options.job == "map":
        raise NotFoundError(
            f"Session {name} only mapped its site.",
            Advice("Discover the site to get a blueprint.", "`crawler-factory discover` makes a blueprint."),
        )
    raise NotFoundError(f"Session {name} has no blueprint yet.", advice.resume(name))


def blueprint_numbered(store: SessionStore, number: int) -> Blueprint:
    if not (version := version_numbered(store, number)):
        raise NotFoundError(f"The blueprint has no version {number}.")
    return store.must_load(version.blob, Stored).blueprint


def save_findings(store: SessionStore, findings: Findings) -> str:
    """Returns the blob's name. The versions that have the same findings share it."""
    text = findings.model_dump_json()
    name = f"findings/{digest(text)}"
    if store.read(f"{name}.json", 0, 1) is None:
        store.write(f"{name}.json", text.encode())
    return name


def save_blueprint(
    store: SessionStore,
    blueprint: Blueprint,
    change: str,
    *,
    round: int | None = None,
    repairs: list[ApprovedRepair] | None = None,
) -> None:
    """Renumber and store it as the next version. Of two writers on one version, one is refused.

    `round` and `repairs` stay as they were unless they are given.
    """
    made_on = blueprint.version
    before = version_numbered(store, made_on)
    blueprint.version += 1
    blob = f"blueprints/{blueprint.version}-{secrets.token_hex(4)}"
    store.save(blob, Stored(blueprint=blueprint))
    version = Version(
        version=blueprint.version,
        made_on=made_on,
        at=datetime.now(UTC),
        round=round or (before.round if before else 1),
        change=change,
        blob=blob,
        url_count=blueprint.url_count,
        repairs=repairs_in_force(store) if repairs is None else repairs,
    )
    if version_rows(store).add({f"{blueprint.version:08}": version}):
        raise stale(made_on)
    caught_up_session(store)


def stale(made_on: int) -> ConflictError:
    return ConflictError(
        f"The blueprint has changed since version {made_on}, so this was not applied. Look at it again."
    )
