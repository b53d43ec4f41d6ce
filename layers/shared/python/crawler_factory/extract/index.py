"""The Algolia index settings that suit an extractor's records."""

import re
from copy import deepcopy
from typing import Any

from crawler_factory.content import common_fields, content_type_named, record_shape
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.plan import timestamp_of


def index_settings(extractor: Extractor) -> dict[str, Any]:
    if extractor.record_table is None:
        shape = content_type_named(extractor.content_type).record
    else:
        shape = record_shape(extractor.content_type, extractor.record_table)
    plan = extractor.plan
    usual = {*common_fields(), *shape.fields}
    absent = {*usual, *map(timestamp_of, usual)} - plan.attributes()
    added = [
        name
        for name, field in plan.fields.items()
        if name not in usual and field.type in ("text", "list", "lines")
    ]

    def present(entries: list[str]) -> list[str]:
        """An entry names an attribute, perhaps inside a modifier such as desc(...)."""
        return [entry for entry in entries if re.sub(r".*\(|\)", "", entry) not in absent]

    return {
        "searchableAttributes": present(shape.searchable) + added,
        "attributesForFaceting": ["lang", *present(shape.facets)],
        "customRanking": present(shape.ranking) + (["asc(part)"] if plan.layout == "page" else []),
        # The records that share an address are one search result.
        "attributeForDistinct": "url",
        "distinct": True,
        "attributesToSnippet": ["content:30"],
    } | deepcopy(shape.settings)
