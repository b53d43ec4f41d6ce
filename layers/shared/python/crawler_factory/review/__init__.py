"""A person's edits, and the one function that applies their decisions to the findings."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .applying import apply, edited
    from .differences import as_learnt
    from .discovered import write_blueprint
    from .edits import EDIT, Edit, Replace, Retest, SetExtractor
    from .files import as_files, read_files
    from .parts import findings_and_decisions
    from .resolving import resolve, with_fields
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "EDIT",
    "Edit",
    "Replace",
    "Retest",
    "SetExtractor",
    "apply",
    "as_files",
    "as_learnt",
    "edited",
    "findings_and_decisions",
    "read_files",
    "resolve",
    "with_fields",
    "write_blueprint",
]
