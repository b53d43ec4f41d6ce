"""A session's blueprints. Each version is stored whole, never changes, and names the one it was made on."""

import secrets
from datetime import UTC, datetime
from typing import Any

from crawler_factory.blueprint import Blueprint
from crawler_factory.errors import ConflictError, NotFoundError
from crawler_factory.models.base import Model
from crawler_factory.state.documents import Documents
from crawler_factory.state.store import SessionStore


class Version(Model):
    version: int
    made_on: int
    at: datetime
    round: int
    """Of the walk that it describes."""
    change: str
    """In words."""
    blob: str


class Stored(Model):
    blueprint: Blueprint
    edit: dict[str, Any] | None
    """The person's edit that made it, if one did."""


def versions(store: SessionStore) -> Documents[Version]:
    return store.documents("blueprints", Version)


def latest_version(store: SessionStore) -> Version | None:
    number = store.session().blueprint_version
    latest = versions(store).get(f"{number:08}")
    # The session's number may lag, if a writer died between the two.
    while following := versions(store).get(f"{(number := number + 1):08}"):
        latest = following
    return latest


def latest_blueprint(store: SessionStore) -> Blueprint:
    if latest := latest_version(store):
        return store.must_load(latest.blob, Stored).blueprint
    name = store.ref.session
    if store.session().options.job == "map":
        raise NotFoundError(
            f"Session {name} only mapped its site. `crawler-factory discover` makes a blueprint."
        )
    raise NotFoundError(
        f"Session {name} has no blueprint yet. `crawler-factory resume {name}` goes on with it."
    )


def save_blueprint(
    store: SessionStore, blueprint: Blueprint, change: str, edit: dict[str, Any] | None = None
) -> None:
    """Renumber and store it as the next version. Of two writers on one version, one is refused."""
    made_on = blueprint.version
    blueprint.version += 1
    blob = f"blueprints/{blueprint.version}-{secrets.token_hex(4)}"
    store.save(blob, Stored(blueprint=blueprint, edit=edit))
    version = Version(
        version=blueprint.version,
        made_on=made_on,
        at=datetime.now(UTC),
        round=store.session().round,
        change=change,
        blob=blob,
    )
    if versions(store).add({f"{blueprint.version:08}": version}):
        raise stale(made_on)
    store.update(blueprint_version=blueprint.version)


def stale(made_on: int) -> ConflictError:
    return ConflictError(
        f"The blueprint has changed since version {made_on}, so this was not applied. Look at it again."
    )
