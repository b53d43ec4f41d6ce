"""Learns a record extractor from sample pages, and tries it on others."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .extractor import Extractor
    from .format_1 import was_generated
    from .index import SearchSettings, attribute_in, index_settings, with_own_settings
    from .learn import learn_extractor
    from .plain import as_plain_text
    from .plan import LinkRanks, OwnText, Plan
    from .rendering import render, render_markup
    from .trial import (
        MAX_RECORD_BYTES,
        MAX_RECORDS_PER_PAGE,
        FieldReport,
        PageTrial,
        Trial,
        problem_with,
        try_extractor,
    )
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "MAX_RECORDS_PER_PAGE",
    "MAX_RECORD_BYTES",
    "Extractor",
    "FieldReport",
    "LinkRanks",
    "OwnText",
    "PageTrial",
    "Plan",
    "SearchSettings",
    "Trial",
    "as_plain_text",
    "attribute_in",
    "index_settings",
    "learn_extractor",
    "problem_with",
    "render",
    "render_markup",
    "try_extractor",
    "was_generated",
    "with_own_settings",
]
