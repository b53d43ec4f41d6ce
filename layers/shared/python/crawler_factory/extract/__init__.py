"""Learns a record extractor from sample pages, and tries it on others."""

lazy from .extractor import Extractor
lazy from .format_1 import was_generated
lazy from .index import LINK_TEXT, SearchSettings, attribute_in, index_settings, with_own_settings
lazy from .known_text import NOTHING_KNOWN, KnownText, SortedLines
lazy from .learn import learn_extractor
lazy from .plain import as_plain_text
lazy from .plan import TEXT_PLAN, LinkRanks, OwnText, Plan, Skips
lazy from .rendering import render, render_markup
lazy from .repeats import COMPARED_CHARACTERS
lazy from .selectors import select, selectors_for
lazy from .trial import (
    MAX_RECORD_BYTES,
    MAX_RECORDS_PER_PAGE,
    FieldReport,
    PageTrial,
    Trial,
    preview_of,
    problem_with,
    size_of,
    try_extractor,
)
lazy from .visible_tree import BYTES_PER_WORD, VisibleTree

__all__ = [
    "BYTES_PER_WORD",
    "COMPARED_CHARACTERS",
    "LINK_TEXT",
    "MAX_RECORDS_PER_PAGE",
    "MAX_RECORD_BYTES",
    "NOTHING_KNOWN",
    "TEXT_PLAN",
    "Extractor",
    "FieldReport",
    "KnownText",
    "LinkRanks",
    "OwnText",
    "PageTrial",
    "Plan",
    "SearchSettings",
    "Skips",
    "SortedLines",
    "Trial",
    "VisibleTree",
    "as_plain_text",
    "attribute_in",
    "index_settings",
    "learn_extractor",
    "preview_of",
    "problem_with",
    "render",
    "render_markup",
    "select",
    "selectors_for",
    "size_of",
    "try_extractor",
    "was_generated",
    "with_own_settings",
]
