"""What every step is given: one session, and the ports that it runs on."""

import json
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from crawler_factory.classify import LanguageModel
from crawler_factory.core import advice
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import ConflictError, NotFoundError, StorageError, UsageError
from crawler_factory.core.session import Options, Session, SessionRef
from crawler_factory.fetching import Credentials, Guard, Limits
from crawler_factory.storage import (
    TENANTS,
    AuditAction,
    Blobs,
    Presence,
    Secrets,
    SessionStore,
    Table,
    Trail,
    caught_up_session,
    sessions_of,
)
from crawler_factory.urls import Scope, origin_of, parse_typed
lazy from crawler_factory.fetching import Copies, Fetcher, Limiter, SavedPages


@dataclass(frozen=True)
class Ports:
    table: Table
    blobs: Blobs
    presence: Presence
    guard: Guard = field(default_factory=Guard)
    limits: Limits = field(default_factory=Limits)
    secrets: Secrets | None = None
    chromium: str | None = None
    language_model: LanguageModel | None = None


class Job:
    def __init__(self, ports: Ports, tenant: str, session: str, *, rate: float | None = None) -> None:
        """`rate` stands in for the session's own, for this job only."""
        self.rate = rate
        self.is_offline = False
        """Whether an edit must make do with the pages that are saved."""
        self.opened_from: tuple[Path, int] | None = None
        """The folder that named the session, and the version of the blueprint that it held then."""
        try:
            ref = SessionRef(tenant=tenant, session=session)
        except ValidationError:
            raise NotFoundError(f"{session[:80]!r} is not a session.", advice.LIST_SESSIONS) from None
        self.ports = ports
        self.store = SessionStore(ports.table, ports.blobs, ref)
        self.session = caught_up_session(self.store)
        self._fetcher: Fetcher | None = None
        self._fetcher_lock = threading.Lock()

    @classmethod
    def start(
        cls,
        ports: Ports,
        tenant: str,
        address: str,
        options: Options,
        *,
        at_keyboard: bool = False,
        headers: Mapping[str, str] = {},
        key: str | None = None,
    ) -> Self:
        """Save a new session. Only someone `at_keyboard` on this machine may name a private origin.

        `headers` are the owner's credentials, as `parse_credentials` gives them.
        With the same `key`, starting again gives the first session.
        """
        if headers and not ports.secrets:
            raise UsageError("Credentials cannot be given here: there is nowhere to keep a secret.")
        typed = parse_typed(address)
        while True:
            session = Session(
                id=digest(key)[:16] if key else secrets.token_hex(4),
                url=typed.url,
                scheme_typed=typed.scheme_typed,
                trusted_origin=origin_of(typed.url) if at_keyboard and typed.names_a_machine else None,
                has_credentials=bool(headers),
                created_at=datetime.now(UTC),
                options=options,
            )
            first = sessions_of(ports.table, tenant).add({session.id: session}).get(session.id)
            if key and first and (first.url, first.options) != (session.url, options):
                raise ConflictError("This Idempotency-Key was used for another request.")
            if key or not first:
                break
        job = cls(ports, tenant, session.id)
        ports.table.add(TENANTS, {tenant: "{}"})
        if headers:
            job.keep_credentials(headers)
        return job

    def keep_credentials(self, headers: Mapping[str, str]) -> None:
        if self.ports.secrets:
            self.ports.secrets.put(self._secret_key, json.dumps(dict(headers)))

    def update(self, only_at: str | None = None, /, **fields: Any) -> None:
        self.session = self.store.update(only_at, **fields)

    def must_be_unpruned(self) -> None:
        if self.store.session().pruned:
            raise ConflictError("This session was pruned, so its walk cannot go further. Start a new one.")

    def reopen(self, stage: str) -> None:
        """Take the walk further, and make its results afresh."""
        self.must_be_unpruned()
        self.update(
            stage=stage, status="discovering", error=None, links_until=None, round=self.session.round + 1
        )

    @property
    def scope(self) -> Scope:
        return Scope(self.session.scope)

    @property
    def results(self) -> str:
        """The folder for what is made from the walk as it stands."""
        return f"round-{self.session.round}"

    def audit(self, did: AuditAction, what: str) -> None:
        Trail(self.ports.table, self.store.ref.tenant).add(did, what, self.session.id)

    def _store_of(self, session: str) -> SessionStore:
        ref = SessionRef(tenant=self.store.ref.tenant, session=session)
        return SessionStore(self.ports.table, self.ports.blobs, ref)

    def sibling(self, session: str | None) -> Job:
        """Another of the tenant's sessions, or with None this one."""
        return Job(self.ports, self.store.ref.tenant, session) if session else self

    @property
    def fetcher(self) -> Fetcher:

        with self._fetcher_lock:
            if not self._fetcher:
                ports = self.ports
                guard = replace(ports.guard, trusted_origin=self.session.trusted_origin)
                copies = Copies(self.store, list(map(self._store_of, self.session.earlier)))
                # A map is never discovered again, and a body may echo the owner's credentials.
                keeps_copies = self.session.options.job == "discover" and not self.session.has_credentials
                self._fetcher = Fetcher(
                    self.store,
                    self.store.session(),  # Another worker may have climbed the ladder since ours was read.
                    rate=self.rate or self.session.options.rate,
                    guard=guard,
                    limiter=Limiter(ports.table, ports.presence, ports.limits),
                    limits=ports.limits,
                    credentials=self._credentials(),
                    chromium=ports.chromium,
                    copies=copies if keeps_copies else None,
                )
            return self._fetcher

    @property
    def _secret_key(self) -> str:
        return f"{self.store.ref.tenant}/sessions/{self.session.credentials_of or self.session.id}/headers"

    def _credentials(self) -> Credentials:
        if not self.session.has_credentials:
            return Credentials()
        if not (kept := self.ports.secrets and self.ports.secrets.get(self._secret_key)):
            raise StorageError("the session's credentials", "they are no longer stored")
        return Credentials(origin_of(self.session.url), json.loads(kept))

    def forget_credentials(self) -> None:
        """Only its own: a re-discovery borrows those of its original."""
        if self.ports.secrets and self.session.has_credentials and not self.session.credentials_of:
            self.ports.secrets.delete(self._secret_key)

    @property
    def pages(self) -> SavedPages:

        return SavedPages(self.fetcher, self._store_of(self.session.pages_from or self.session.id))

    def close(self) -> None:
        if self._fetcher:
            self._fetcher.close()
            self._fetcher = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
