"""The ports for rows, blobs and secrets, their adapters, and what is stored under a session."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .audit import AuditAction, Entry, Trail, acting_as, signed_in
    from .documents import Documents
    from .dynamodb import DynamoTable
    from .files import FileBlobs
    from .ports import Blobs, Presence, Row, Table
    from .presence import LocalPresence, RemotePresence
    from .s3 import S3Blobs
    from .secrets import MIRROR_KEY, MODEL_KEY, FileSecrets, ManagedSecrets, Secrets
    from .sqlite import SqliteTable
    from .store import TENANTS, SessionStore, newest_first, sessions_of, tenants_in
    from .versions import (
        ApprovedRepair,
        Version,
        caught_up_session,
        latest_version,
        repairs_in_force,
        sources_after,
        version_numbered,
        version_rows,
    )
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "MIRROR_KEY",
    "MODEL_KEY",
    "TENANTS",
    "ApprovedRepair",
    "AuditAction",
    "Blobs",
    "Documents",
    "DynamoTable",
    "Entry",
    "FileBlobs",
    "FileSecrets",
    "LocalPresence",
    "ManagedSecrets",
    "Presence",
    "RemotePresence",
    "Row",
    "S3Blobs",
    "Secrets",
    "SessionStore",
    "SqliteTable",
    "Table",
    "Trail",
    "Version",
    "acting_as",
    "caught_up_session",
    "latest_version",
    "newest_first",
    "repairs_in_force",
    "sessions_of",
    "signed_in",
    "sources_after",
    "tenants_in",
    "version_numbered",
    "version_rows",
]
