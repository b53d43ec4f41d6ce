"""URLs: their spelling, their kinds and languages, a session's scope, and path patterns."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .kinds import (
        ASSET_ENDINGS,
        FILE_TYPES,
        INDEX_NAME,
        archive_of,
        documents_among,
        documents_in,
        is_asset,
        is_document,
        is_readable_document,
        shape_of,
        spellings_of,
        without_documents,
        without_index_file,
    )
    from .languages import LANGUAGE_FOLDER, is_language, is_version, language_root
    from .pattern import (
        ANY,
        NUMBER,
        REST,
        Pattern,
        is_hidden,
        named,
        names_in,
        segments_of,
        starting,
        step_matches,
        step_regex,
    )
    from .scope import Scope, site_name
    from .spelling import (
        MAX_URL_LENGTH,
        TRACKING,
        TRACKING_PARAMETERS,
        host_of,
        normalise,
        origin_of,
        path_of,
    )
    from .typed import parse_typed
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "ANY",
    "ASSET_ENDINGS",
    "FILE_TYPES",
    "INDEX_NAME",
    "LANGUAGE_FOLDER",
    "MAX_URL_LENGTH",
    "NUMBER",
    "REST",
    "TRACKING",
    "TRACKING_PARAMETERS",
    "Pattern",
    "Scope",
    "archive_of",
    "documents_among",
    "documents_in",
    "host_of",
    "is_asset",
    "is_document",
    "is_hidden",
    "is_language",
    "is_readable_document",
    "is_version",
    "language_root",
    "named",
    "names_in",
    "normalise",
    "origin_of",
    "parse_typed",
    "path_of",
    "segments_of",
    "shape_of",
    "site_name",
    "spellings_of",
    "starting",
    "step_matches",
    "step_regex",
    "without_documents",
    "without_index_file",
]
