"""HTML pages, and the kinds of content that a site can have."""

lazy from .generator import Generator, generator_of, has_an_empty_frame, is_client_rendered
lazy from .head import alternates, base_of, canonical_of, language_of, opt_outs, refresh_target
lazy from .links import MenuLink, document_links, links_on, menu_links, next_page
lazy from .main_content import Content, bounded, run_hash, text_nodes, text_of, words_in
lazy from .page import Page
lazy from .types.records import (
    LABELS,
    FieldName,
    FieldType,
    RecordField,
    RecordShape,
    Source,
    TextStyle,
    common_fields,
)
lazy from .types.registry import (
    DOCUMENT,
    ContentType,
    content_type_named,
    content_types,
    page_types,
    record_shape,
    users_record_table,
)
lazy from .types.signals import Signals

__all__ = [
    "DOCUMENT",
    "LABELS",
    "Content",
    "ContentType",
    "FieldName",
    "FieldType",
    "Generator",
    "MenuLink",
    "Page",
    "RecordField",
    "RecordShape",
    "Signals",
    "Source",
    "TextStyle",
    "alternates",
    "base_of",
    "bounded",
    "canonical_of",
    "common_fields",
    "content_type_named",
    "content_types",
    "document_links",
    "generator_of",
    "has_an_empty_frame",
    "is_client_rendered",
    "language_of",
    "links_on",
    "menu_links",
    "next_page",
    "opt_outs",
    "page_types",
    "record_shape",
    "refresh_target",
    "run_hash",
    "text_nodes",
    "text_of",
    "users_record_table",
    "words_in",
]
