"""Copies sessions, blueprints and tenants to the operator's own Algolia application, to be searched there.

Nothing is read back. What was copied is noted only afterwards, so the next call makes up for a failed one.
"""

import json
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import SecretStr

from crawler_factory.algolia.account import operators_url
from crawler_factory.algolia.outside_changes import fingerprint
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.core.session import SessionRef
from crawler_factory.core.settings import Settings
from crawler_factory.job import Ports
from crawler_factory.storage import MIRROR_KEY, Documents, SessionStore, sessions_of

SESSIONS, BLUEPRINTS, TENANTS = (f"crawler_factory_{name}" for name in ("sessions", "blueprints", "tenants"))
RECORD_BYTES = 10_000
FORMAT = 1
SESSION_FIELDS = {"url", "created_at", "stage", "status", "error", "url_count", "blueprint_version"}

Record = dict[str, Any]


class Synced(Model):
    records: int = 0
    problem: str | None = None


class _Copied(Model):
    format: Literal[1] = 1
    fingerprint: str


def sync(ports: Ports, tenant: str) -> Synced:
    """Does nothing unless a mirror is configured, and never raises."""
    synced = Synced()
    try:
        settings = Settings.from_environment()
        if settings.mirror_app_id:
            search = SearchApi(settings.mirror_app_id, _key(ports, settings), operators_url())
            copied = Documents(ports.table, f"{tenant}/mirror/{settings.mirror_app_id}", _Copied)
            for index, record in _stale(ports, tenant, copied):
                search.save(index, [within_limit(record)])
                synced.records += 1
    except CrawlerFactoryError as error:
        synced.problem = str(error)
    except Exception as error:  # A mirror must never fail a discovery. Unknown text could hold a key.
        synced.problem = f"The mirror failed with {type(error).__name__}."
    return synced


def _key(ports: Ports, settings: Settings) -> SecretStr:
    if settings.mirror_api_key:
        return settings.mirror_api_key
    if stored := ports.secrets and ports.secrets.get(MIRROR_KEY):
        return SecretStr(stored.strip())
    raise CrawlerFactoryError("The mirror has an application ID, but no key.")


def _stale(ports: Ports, tenant: str, copied: Documents[_Copied]) -> Iterator[tuple[str, Record]]:
    """The records to write. Each is noted as copied only when the caller comes back for the next."""
    sessions = list(sessions_of(ports.table, tenant).all())
    common = {"format": FORMAT, "tenant": tenant}
    sites = sorted({session.url for session in sessions})
    records = [(TENANTS, common | {"objectID": tenant, "session_count": len(sessions), "sites": sites})]
    for session in sessions:
        own = {"objectID": f"{tenant}/{session.id}", "session": session.id}
        records.append((SESSIONS, common | own | session.model_dump(mode="json", include=SESSION_FIELDS)))
    for index, record in records:
        key, now = str(record["objectID"]), _Copied(fingerprint=fingerprint(record))
        if copied.get(key) == now:
            continue
        yield index, record
        # A session's record names its blueprint's version, so it changes whenever the blueprint does.
        if record.get("blueprint_version"):
            ref = SessionRef(tenant=tenant, session=str(record["session"]))
            blueprint = latest_blueprint(SessionStore(ports.table, ports.blobs, ref))
            yield BLUEPRINTS, common | {"objectID": key} | _overview(blueprint)
        _note(copied, key, now)


def _note(copied: Documents[_Copied], key: str, now: _Copied) -> None:
    copied.change(key, lambda _: now, now)


def _overview(blueprint: Blueprint) -> Record:
    """Without extractors or any of the site's text."""
    whole = {"session", "version", "site", "languages", "url_count", "agent_slot"}
    return blueprint.model_dump(mode="json", include=whole) | {
        "site_type": blueprint.site_type.name,
        "categories": [
            category.model_dump(include={"name", "content_type", "index_name", "selected"})
            | {"url_count": category.url_count, "confidence": category.confidence}
            for category in blueprint.categories
        ],
    }


def within_limit(record: Record) -> Record:
    """Halves the largest value until the record fits, and names those that were cut."""
    record = dict(record)
    while _size(record) > RECORD_BYTES:
        name = max(record, key=lambda name: _size(record[name]))
        value, half = record[name], len(record[name]) // 2
        record[name] = dict(list(value.items())[:half]) if isinstance(value, dict) else value[:half]
        record["shortened"] = sorted({*record.get("shortened", []), name})
    return record


def _size(value: Any) -> int:
    return len(json.dumps(value, separators=(",", ":")))
