"""A person's edits, and the one function that applies their decisions to the findings."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .applying import Then, apply, edited
    from .differences import as_learnt
    from .discovered import write_blueprint
    from .edits import EDIT, Edit, Replace, Retest, SetExtractor
    from .files import as_files, read_files
    from .parts import findings_and_decisions
    from .resolving import resolve, with_fields
    from .restoring import difference, restore
    from .site_file import SITE_FILE, AlgoliaTable, ImportedTable, SiteFile, as_toml
    from .site_file_edits import with_file_edits
    from .site_file_reading import ReadFile, read_site_file, read_text
else:
    __getattr__ = lazy_exports(__name__)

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
    "read_text",
    "resolve",
    "restore",
    "with_fields",
    "with_file_edits",
    "write_blueprint",
]
