"""Learns a record extractor from sample pages, and tries it on others."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.index import index_settings
from crawler_factory.extract.render import render

if TYPE_CHECKING:
    from crawler_factory.pages.page import Page

__all__ = ["Extractor", "index_settings", "learn_extractor", "render"]


def learn_extractor(pages: Sequence["Page"], content_type: str) -> Extractor:
    """An extractor for pages like these, which may be of one template or of several."""
    # Imported here: reading a stored blueprint should load neither the parser nor the text model.
    from crawler_factory.extract.learn import learn_plan

    return Extractor.from_plan(learn_plan(pages, content_type), content_type)
