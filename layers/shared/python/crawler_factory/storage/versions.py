"""The rows that list a session's blueprints. Adding one is the single write that makes a change count."""

from datetime import datetime

from crawler_factory.core.model import Model
from crawler_factory.core.session import Session
from crawler_factory.storage.documents import Documents
from crawler_factory.storage.store import SessionStore


class ApprovedRepair(Model):
    version: int
    """The blueprint that it made."""
    fresh_session: str
    complete: bool
    """Whether that re-discovery saw the whole site."""


class Version(Model):
    version: int
    made_on: int
    at: datetime
    round: int
    """Of the walk that it describes."""
    change: str
    """In words."""
    blob: str
    url_count: int | None = None
    repairs: list[ApprovedRepair] | None = None
    """Those that have not been rolled back, oldest first. Format 1 kept them in a blob."""


class _Format1Repairs(Model):
    format: int = 1
    approvals: list[ApprovedRepair] = []


def version_rows(store: SessionStore) -> Documents[Version]:
    return store.documents("blueprints", Version)


def version_numbered(store: SessionStore, number: int) -> Version | None:
    return version_rows(store).get(f"{number:08}")


def latest_version(store: SessionStore) -> Version | None:
    return version_numbered(store, caught_up_session(store).blueprint_version)


def caught_up_session(store: SessionStore) -> Session:
    """The session repeats some facts of its latest version, and lags if a writer died between the two."""
    session = store.session()
    if not session.blueprint_version and session.stage != "learn" and not session.from_folder:
        return session
    while following := version_numbered(store, session.blueprint_version + 1):
        session = _note_in_session(store, following)
    return session


def repairs_in_force(store: SessionStore) -> list[ApprovedRepair]:
    latest = latest_version(store)
    if latest and latest.repairs is not None:
        return latest.repairs
    return (store.load("drift/history", _Format1Repairs) or _Format1Repairs()).approvals


def sources_after(repairs: list[ApprovedRepair]) -> dict[str, str | None]:
    """The session's `pages_from` and `inventory_from`, with these repairs in force."""
    whole = [repair for repair in repairs if repair.complete]
    return {
        "pages_from": repairs[-1].fresh_session if repairs else None,
        "inventory_from": whole[-1].fresh_session if whole else None,
    }


def _note_in_session(store: SessionStore, version: Version) -> Session:
    facts: dict[str, object] = {"blueprint_version": version.version}
    if version.repairs is not None:
        facts |= {"url_count": version.url_count, **sources_after(version.repairs)}
    return store.update_if(lambda session: session.blueprint_version < version.version, facts)
