"""Learns a record extractor from sample pages, and tries it on others."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crawler_factory.content_types import content_type_named, record_shape, users_record_table
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.index import index_settings
from crawler_factory.extract.render import render

if TYPE_CHECKING:
    from crawler_factory.pages.page import Page

__all__ = ["Extractor", "index_settings", "learn_extractor", "render"]


def learn_extractor(pages: Sequence["Page"], content_type: str, like: Extractor | None = None) -> Extractor:
    """An extractor for pages like these, which may be of one template or of several.

    Its records get the shape that `like` was learnt with, or else the one that the content type has now.
    """
    # Imported here: reading a stored blueprint should load neither the parser nor the text model.
    from crawler_factory.extract.learn import learn_plan

    if like and like.record_table is not None:
        table = like.record_table
    else:
        table = users_record_table(content_type_named(content_type).name)
    plan = learn_plan(pages, record_shape(content_type, table))
    return Extractor(content_type=content_type, plan=plan, record_table=table)
