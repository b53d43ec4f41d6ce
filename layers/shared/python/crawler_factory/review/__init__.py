"""A person's edits, and the one function that applies their decisions to the findings."""

lazy from .applying import Then, apply, edited
lazy from .differences import as_learnt
lazy from .discovered import write_blueprint
lazy from .edits import EDIT, Edit, Replace, Retest, SetExtractor
lazy from .files import as_files, read_files
lazy from .parts import findings_and_decisions
lazy from .resolving import resolve, with_fields
lazy from .restoring import difference, restore
lazy from .site_file import SITE_FILE, AlgoliaTable, ImportedTable, SiteFile, as_toml
lazy from .site_file_edits import with_file_edits
lazy from .site_file_reading import ReadFile, read_site_file

__all__ = [
    "EDIT",
    "SITE_FILE",
    "AlgoliaTable",
    "Edit",
    "ImportedTable",
    "ReadFile",
    "Replace",
    "Retest",
    "SetExtractor",
    "SiteFile",
    "Then",
    "apply",
    "as_files",
    "as_learnt",
    "as_toml",
    "difference",
    "edited",
    "findings_and_decisions",
    "read_files",
    "read_site_file",
    "resolve",
    "restore",
    "with_fields",
    "with_file_edits",
    "write_blueprint",
]
