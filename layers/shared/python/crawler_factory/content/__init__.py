"""HTML pages, and the kinds of content that a site can have."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .generator import Generator, generator_of, has_an_empty_frame, is_client_rendered
    from .head import alternates, base_of, canonical_of, language_of, opt_outs, refresh_target
    from .links import MenuLink, document_links, links_on, menu_links, next_page
    from .main_content import Content, bounded, run_hash, text_nodes, text_of, words_in
    from .page import Page
    from .types.records import (
        LABELS,
        FieldName,
        FieldType,
        RecordField,
        RecordShape,
        Source,
        TextStyle,
        common_fields,
    )
    from .types.registry import (
        DOCUMENT,
        ContentType,
        content_type_named,
        content_types,
        page_types,
        record_shape,
        users_record_table,
    )
    from .types.signals import Signals
else:
    __getattr__ = lazy_exports(__name__)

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
