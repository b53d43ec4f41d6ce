"""Tells a tenant's own program what happened, signed as Standard Webhooks says."""

import base64
import json
import secrets
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

import ada_url
lazy from standardwebhooks import Webhook

from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Advice, NotFoundError, UsageError
from crawler_factory.core.model import Model
from crawler_factory.fetching import FetchError, Wire
from crawler_factory.job import Job, Ports
from crawler_factory.storage import Documents
from crawler_factory.urls import normalise, origin_of, parse_typed

EventType = Literal["blueprint.ready", "drift.found", "crawler.failed"]
PAUSES = (0, 0.5, 2)
"""Seconds before each attempt."""
ANSWER_SECONDS = 15
_REMOVED = "removed"  # Secrets Manager refuses an empty value.


class Endpoint(Model):
    format: Literal[1] = 1
    url: str
    trusted_origin: str | None
    secret: str


class Delivery(Model):
    format: Literal[1] = 1
    id: str
    type: EventType
    at: datetime
    data: dict[str, Any]
    attempts: list[str] = []
    """How each one ended."""
    delivered: bool = False


class Webhooks:
    def __init__(self, ports: Ports, tenant: str) -> None:
        self._ports = ports
        self._key = f"{tenant}/webhook"  # The URL is kept with the secrets: many hold a token.
        self._log = Documents(ports.table, f"{tenant}/deliveries", Delivery)

    def set_endpoint(self, address: str, *, at_keyboard: bool = False) -> str:
        """Returns the new signing secret. Only someone `at_keyboard` may name a private origin."""
        if not (plain := normalise(address)):
            raise UsageError("Give the endpoint's whole URL, starting with https:// or http://.")
        typed = ada_url.URL(address.strip())
        if typed.username or typed.password:
            raise UsageError("Leave the user and password out of the URL. Events carry a signature instead.")
        url = origin_of(plain) + typed.pathname + typed.search  # With the parameters that a page's URL loses.
        is_trusted = at_keyboard and parse_typed(origin_of(url)).names_a_machine
        secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        endpoint = Endpoint(url=url, trusted_origin=origin_of(url) if is_trusted else None, secret=secret)
        self._keep(endpoint.model_dump_json())
        return secret

    def remove_endpoint(self) -> None:
        self._keep(_REMOVED)

    def origin(self) -> str | None:
        """Where events go. The rest of the URL is as secret as the key."""
        return origin_of(endpoint.url) if (endpoint := self._endpoint()) else None

    def announce(self, type: EventType, occasion: str, data: dict[str, Any]) -> None:
        """Once for each `occasion`. An endpoint that fails never fails the work that is announced."""
        if endpoint := self._endpoint():
            id = f"msg_{digest(f'{type} {occasion}')}"
            delivery = Delivery(id=id, type=type, at=datetime.now(UTC), data=data)
            if not self._log.add({id: delivery}):
                self._deliver(endpoint, delivery)

    def deliveries(self) -> list[Delivery]:
        return sorted(self._log.all(), key=lambda delivery: delivery.at)

    def retry(self, since: datetime | None = None) -> Iterator[Delivery]:
        if not (endpoint := self._endpoint()):
            raise NotFoundError(
                "There is no endpoint.",
                Advice("Set one first.", "`crawler-factory webhook set URL` sets one."),
            )
        owed = (each for each in self.deliveries() if not each.delivered and each.at >= (since or each.at))
        # The least tried first, so that one which is always refused keeps no other waiting.
        return (self._deliver(endpoint, each) for each in sorted(owed, key=lambda each: len(each.attempts)))

    def _keep(self, value: str) -> None:
        if not self._ports.secrets:
            raise UsageError("A webhook cannot be set here: there is nowhere to keep its secret.")
        self._ports.secrets.put(self._key, value)

    def _endpoint(self) -> Endpoint | None:
        kept = self._ports.secrets and self._ports.secrets.get(self._key)
        return Endpoint.model_validate_json(kept) if kept and kept != _REMOVED else None

    def _deliver(self, endpoint: Endpoint, delivery: Delivery) -> Delivery:
        guard = replace(self._ports.guard, trusted_origin=endpoint.trusted_origin)
        limits = replace(self._ports.limits, silence_seconds=ANSWER_SECONDS, response_seconds=ANSWER_SECONDS)
        with closing(Wire(guard, limits)) as wire:
            for pause in PAUSES:
                time.sleep(pause)
                try:
                    status = _post(wire, endpoint, delivery)
                    delivery.attempts.append(f"HTTP {status}")
                    delivery.delivered = 200 <= status < 300
                except FetchError as error:
                    delivery.attempts.append(error.reason)
                self._log.change(delivery.id, lambda _: delivery)
                if delivery.delivered:
                    break
        return delivery


def announce_blueprint(job: Job) -> None:
    session = job.store.session()
    if session.status == "ready" and session.blueprint_version and not session.earlier:
        data = {"session": session.id, "site": session.url, "version": session.blueprint_version}
        Webhooks(job.ports, job.store.ref.tenant).announce(
            "blueprint.ready", f"{session.id} {session.round}", data
        )


def _post(wire: Wire, endpoint: Endpoint, delivery: Delivery) -> int:

    now = datetime.now(UTC)
    body = json.dumps({"type": delivery.type, "timestamp": delivery.at.isoformat(), "data": delivery.data})
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(delivery.id, now, body),
    }
    with wire.open(endpoint.url, headers, posted=body.encode()) as response:
        return response.status
