"""The Algolia index settings that suit an extractor's records."""

import re
from collections.abc import Container, Iterable
from copy import deepcopy
from typing import Any

from crawler_factory.content import RecordShape, common_fields, content_type_named, record_shape
from crawler_factory.core.model import Model
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.plan import timestamp_of

ALGOLIA_LANGUAGES = """
af ar az bg bn ca cs cy da de el en eo es et eu fa fi fo fr ga gl he hi hu hy id is it ja ka kk ko ku ky lt lv
mi mn mr ms mt nb nl no ns pl ps pt pt-br qu ro ru sk sq sv sw ta te th tl tn tr tt uk ur uz zh
""".split()  # noqa: SIM905
COMPOUNDING_LANGUAGES = ("da", "de", "fi", "nl", "no", "sv")
COUNTRY_AS_LANGUAGE = {"cn": "zh", "tw": "zh", "jp": "ja", "kr": "ko", "br": "pt-br"}
FACETED_LEVELS = 4
LINK_TEXT = "link_text"


class SearchSettings(Model):
    """What a person has set for an index. What is None stays as we would have it."""

    searchable: list[str] | None = None
    facets: list[str] | None = None
    ranking: list[str] | None = None
    synonyms: list[list[str]] = []


def index_settings(
    extractor: Extractor, languages: Iterable[str] = (), filled: Container[str] = ()
) -> dict[str, Any]:
    """`languages` are the index's, if they are known. `filled` are fields that pages were seen to give."""
    shape, plan = _shape_of(extractor), extractor.plan
    usual = {*common_fields(), *shape.fields}
    absent = {*usual, *map(timestamp_of, usual)} - plan.attributes()
    empty = absent | {name for name in plan.unfilled if name not in filled}
    added = [
        name
        for name, field in plan.fields.items()
        if name not in usual and field.type in ("text", "list", "lines", "code", "table")
    ]
    searchable = [entry for entry in shape.searchable if attribute_in(entry) not in absent] + added
    levels = [name for name, field in plan.fields.items() if field.type == "levels" and name not in empty]
    facets = [entry for entry in shape.facets if attribute_in(entry) not in empty]
    ranking = [entry for entry in shape.ranking if attribute_in(entry) not in absent]
    if plan.layout == "page":
        searchable.insert(1, "headings")
        # Of two titles that start with the query, the shorter is nearer to it.
        ranking.append("asc(title_length)")
    if plan.link_ranks:  # It settles what the type's own ranking leaves tied, but for the place in a page.
        ranking.insert(len(ranking) - (plan.layout == "docsearch"), "desc(link_rank)")
    settings = {
        "searchableAttributes": searchable,
        "attributesForFaceting": [
            "lang",
            *facets,
            *(f"{name}.lvl{n}" for name in levels for n in range(FACETED_LEVELS)),
        ],
        "customRanking": ranking + (["asc(part)"] if plan.layout == "page" else []),
        # The records that share an address are one search result.
        "attributeForDistinct": "url",
        "distinct": True,
        "attributesToSnippet": ["content:30"],
        # With words first, a page that has most of a long query is found, and comes after any that has all.
        "ranking": ["words", "filters", "typo", "proximity", "attribute", "exact", "custom"],
        "removeWordsIfNoResults": "allOptional",
        "allowTyposOnNumericTokens": False,
    }
    # An article number that differs in one character is another article's.
    if codes := [name for name, field in plan.fields.items() if field.type == "code" and name in searchable]:
        settings["disableTypoToleranceOnAttributes"] = codes
    # Algolia takes compound words apart only in attributes that are searched.
    settings |= _language_settings(
        list(languages) or list(plan.conventions), is_a_manual=plan.layout == "docsearch"
    )
    if "title" not in searchable:
        settings.pop("decompoundedAttributes", None)
    return settings | deepcopy(shape.settings)


def with_own_settings(settings: dict[str, Any], own: SearchSettings) -> dict[str, Any]:
    settings = dict(settings)
    if own.searchable is not None:
        settings["searchableAttributes"], names = own.searchable, set(map(attribute_in, own.searchable))
        # Algolia refuses these for an attribute that is not searched.
        if codes := settings.get("disableTypoToleranceOnAttributes"):
            settings["disableTypoToleranceOnAttributes"] = [name for name in codes if name in names]
        if by_language := settings.get("decompoundedAttributes"):
            settings["decompoundedAttributes"] = {
                code: [name for name in each if name in names] for code, each in by_language.items()
            }
    if own.facets is not None:
        settings["attributesForFaceting"] = own.facets
    if own.ranking is not None:  # Of a page's parts, the first is still the one to show.
        settings["customRanking"] = list(
            dict.fromkeys(own.ranking + [each for each in settings["customRanking"] if each == "asc(part)"])
        )
    return settings


def attribute_in(entry: str) -> str:
    """An entry of a setting names an attribute, perhaps inside a modifier such as desc(...)."""
    return re.sub(r".*\(|\)", "", entry)


def _shape_of(extractor: Extractor) -> RecordShape:
    if extractor.record_table is None:
        return content_type_named(extractor.content_type).record
    return record_shape(extractor.content_type, extractor.record_table)


def _language_settings(tags: list[str], *, is_a_manual: bool) -> dict[str, Any]:
    spelt = (tag.lower().replace("_", "-") for tag in tags)
    bare = (tag if tag in ALGOLIA_LANGUAGES else tag.partition("-")[0] for tag in spelt)
    known = {code for each in bare if (code := COUNTRY_AS_LANGUAGE.get(each, each)) in ALGOLIA_LANGUAGES}
    # Algolia cuts Japanese into words only if it comes before Chinese.
    if not (codes := sorted(known, key=lambda code: (code != "ja", code))):
        return {}
    settings: dict[str, Any] = {"indexLanguages": codes, "queryLanguages": codes, "ignorePlurals": codes}
    if not is_a_manual:  # There "for", "in" and "with" are what is searched for.
        settings["removeStopWords"] = codes
        if compounding := [code for code in codes if code in COMPOUNDING_LANGUAGES]:
            settings["decompoundedAttributes"] = {code: ["title"] for code in compounding}
    return settings
