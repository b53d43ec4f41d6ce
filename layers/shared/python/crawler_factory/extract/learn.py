"""From sample pages to a plan."""

from collections.abc import Sequence

from crawler_factory.content_types import content_type_named
from crawler_factory.content_types.records import RecordField, common_fields
from crawler_factory.extract.plan import Plan
from crawler_factory.pages.page import Page


def learn_plan(pages: Sequence[Page], content_type: str) -> Plan:
    shape = content_type_named(content_type).record
    fields = {
        name: RecordField(type=field.type, sources=[s for s in field.sources if s.kind != "learnt"])
        for name, field in (common_fields() | shape.fields).items()
    }
    return Plan(layout=shape.layout, fields=fields, roots=["main", "article", "body"], drop=["nav", "footer"])
