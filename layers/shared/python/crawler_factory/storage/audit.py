"""The audit trail: who edited, approved, built and deleted what. An entry is added, and never changed."""

import getpass
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.storage.documents import Documents
from crawler_factory.storage.ports import Table

AuditAction = Literal["edited", "approved", "built", "deleted"]

_actor: ContextVar[str | None] = ContextVar("actor", default=None)


class Entry(Model):
    format: Literal[1] = 1
    id: str
    """Ids sort by time."""
    at: datetime
    who: str
    did: AuditAction
    session: str | None
    what: str


@contextmanager
def acting_as(who: str | None) -> Iterator[None]:
    """With None, it is whoever runs this process."""
    token = _actor.set(who)
    try:
        yield
    finally:
        _actor.reset(token)


def signed_in() -> str | None:
    return _actor.get()


class Trail:
    """Notes who is acting when it is made, so that it can be handed to other threads."""

    def __init__(self, table: Table, tenant: str) -> None:
        self._entries = Documents(table, f"{tenant}/audit", Entry)
        self._who = signed_in()

    def add(self, did: AuditAction, what: str, session: str | None = None) -> None:
        at, who = datetime.now(UTC), self._who or _process_owner()
        id = f"{at:%Y%m%d%H%M%S%f}-{secrets.token_hex(4)}"
        self._entries.add({id: Entry(id=id, at=at, who=who, did=did, session=session, what=what)})

    def entries(self, start: str = "") -> Iterator[Entry]:
        """Oldest first."""
        return self._entries.all(start=start)


def _process_owner() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # A container's user may have no name.
        return "unknown"
