"""The ports for rows, blobs and secrets, their adapters, and what is stored under a session."""

lazy from .audit import AuditAction, Entry, Trail, acting_as, signed_in
lazy from .documents import Documents
lazy from .dynamodb import DynamoTable
lazy from .files import FileBlobs
lazy from .ports import Blobs, Presence, Row, Table
lazy from .presence import LocalPresence, RemotePresence
lazy from .s3 import S3Blobs
lazy from .secrets import MIRROR_KEY, MODEL_KEY, FileSecrets, ManagedSecrets, Secrets
lazy from .sqlite import SqliteTable
lazy from .store import TENANTS, SessionStore, newest_first, sessions_of, tenants_in
lazy from .versions import (
    ApprovedRepair,
    Version,
    caught_up_session,
    latest_version,
    repairs_in_force,
    sources_after,
    version_numbered,
    version_rows,
)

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
