"""Everything stored under one session. Every key starts with the tenant."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from crawler_factory.core import advice
from crawler_factory.core.errors import NotFoundError, StorageError
from crawler_factory.core.model import Model
from crawler_factory.core.session import Progress, Session, SessionRef
from crawler_factory.core.shard import Shard
from crawler_factory.storage.documents import Documents, parsed
from crawler_factory.storage.ports import Blobs, Table

TENANTS = "_tenants"
"""No tenant's name starts with an underscore."""


class _Count(Model):
    count: int = 0


def tenants_in(table: Table) -> list[str]:
    """Those that have started a session."""
    return [row.key for row in table.scan(TENANTS)]


def sessions_of(table: Table, tenant: str) -> Documents[Session]:
    return Documents(table, f"{tenant}/sessions", Session)


def newest_first(table: Table, tenant: str) -> list[Session]:
    kept = (session for session in sessions_of(table, tenant).all() if not session.deleted)
    return sorted(kept, key=lambda session: session.created_at, reverse=True)


class SessionStore:
    def __init__(self, table: Table, blobs: Blobs, ref: SessionRef) -> None:
        self.ref = ref
        self._table = table
        self._blobs = blobs
        self._root = f"{ref.tenant}/sessions/{ref.session}"
        self._sessions = sessions_of(table, ref.tenant)
        self.shards = self.documents("shards", Shard)
        self.crawl_shards = self.documents("crawl-shards", Shard)

    def shards_like(self, shard_id: str) -> Documents[Shard]:
        return self.crawl_shards if shard_id.startswith("crawl-") else self.shards

    def session(self) -> Session:
        if (session := self._sessions.get(self.ref.session)) and not session.deleted:
            return session
        raise NotFoundError(f"There is no session {self.ref.session!r}.", advice.LIST_SESSIONS)

    def update(self, only_at: str | None = None, /, **fields: Any) -> Session:
        """Change the session. With `only_at`, a step that is run late or twice changes nothing."""
        if fields.get("stage") == "done":
            fields["finished_at"] = datetime.now(UTC)
        if "error" in fields:
            fields.setdefault("explanation", None)
        return self.update_if(lambda session: only_at in (None, session.stage), fields)

    def update_if(self, holds: Callable[[Session], bool], fields: dict[str, Any]) -> Session:
        def change(session: Session) -> Session | None:
            # From now on, what is stored under the session may be of today's format.
            return session.model_copy(update=fields | {"format": 2}) if holds(session) else None

        return self._sessions.change(self.ref.session, change) or self.session()

    def wait_for_answer(self) -> None:
        """Unless the answer, or a cancellation, has just come in."""

        def wait(session: Session) -> Session | None:
            is_unanswered = session.status == "discovering" and not session.answer
            return session.model_copy(update={"status": "waiting"}) if is_unanswered else None

        self._sessions.change(self.ref.session, wait)

    def partition(self, name: str) -> str:
        return f"{self._root}/{name}"

    def documents[M: Model](self, name: str, model: type[M]) -> Documents[M]:
        return Documents(self._table, self.partition(name), model)

    def claim(self, name: str, claims: dict[str, str]) -> set[str]:
        """The keys won: those that nobody had, or that the same claimant took in an earlier attempt."""
        held = self._table.add(self.partition(name), claims)
        return {key for key, claimant in claims.items() if held.get(key, claimant) == claimant}

    def count(self, name: str, add: int = 0) -> int:
        counts = self.documents("counts", _Count)
        total = (
            counts.change(name, lambda old: _Count(count=old.count + add), _Count())
            if add
            else counts.get(name)
        )
        return total.count if total else 0

    def progress(self) -> Progress:
        return self.documents("progress", Progress).get("walk") or Progress()

    def add_progress(self, **more: int) -> None:
        def add(old: Progress) -> Progress:
            return old.model_copy(update={name: getattr(old, name) + count for name, count in more.items()})

        self.documents("progress", Progress).change("walk", add, Progress())

    def write(self, name: str, data: bytes) -> None:
        self._blobs.put(f"{self._root}/{name}", data)

    def read(self, name: str, start: int = 0, end: int | None = None) -> bytes | None:
        return self._blobs.get(f"{self._root}/{name}", start, end)

    def must_read(self, name: str, start: int = 0, end: int | None = None) -> bytes:
        data = self.read(name, start, end)
        if data is None:
            raise StorageError(f"{self._root}/{name}", "it is missing")
        return data

    def delete(self, name: str) -> None:
        self._blobs.delete(f"{self._root}/{name}")

    def delete_all(self) -> None:
        self._blobs.delete_under(self._root)
        self.update(deleted=True, blueprint_version=0, status="cancelled", preflight=None, gaps=[])

    def empty(self, *folders: str) -> None:
        for folder in folders:
            for name in self.names(folder):
                self.delete(f"{folder}/{name}")

    def names(self, folder: str) -> list[str]:
        return self._blobs.keys(f"{self._root}/{folder}")

    def save(self, name: str, document: Model) -> None:
        self.write(f"{name}.json", document.model_dump_json().encode())

    def load[M: Model](self, name: str, model: type[M]) -> M | None:
        data = self.read(f"{name}.json")
        return None if data is None else parsed(model, data, f"{self._root}/{name}.json")

    def must_load[M: Model](self, name: str, model: type[M]) -> M:
        return parsed(model, self.must_read(f"{name}.json"), f"{self._root}/{name}.json")
