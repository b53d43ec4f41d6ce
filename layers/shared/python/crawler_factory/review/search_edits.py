"""Turns an edit to a category's index settings or synonyms into decisions."""

import re

from crawler_factory.blueprint import Blueprint, Category, Decisions
from crawler_factory.core.errors import UsageError
from crawler_factory.extract import SearchSettings, attribute_in
from crawler_factory.review.edits import EVERY_CATEGORY, SetSettings, SetSynonyms
from crawler_factory.review.field_edits import categories_named

IN_EVERY_RECORD = {
    "page": {"url", "lang", "content", "part", "link_rank", "headings", "title_length", "link_text"},
    "docsearch": {
        "url",
        "url_without_anchor",
        "anchor",
        "lang",
        "content",
        "type",
        "hierarchy",
        "weight",
        "link_rank",
        "link_text",
    },
}
_ATTRIBUTE = r"[^\s(),][^(),]*"
FORMS = {
    "searchable": (rf"{_ATTRIBUTE}|unordered\({_ATTRIBUTE}\)", "title or unordered(content)"),
    "facets": (
        rf"{_ATTRIBUTE}|(searchable|filterOnly|afterDistinct)\({_ATTRIBUTE}\)",
        "brand or searchable(brand)",
    ),
    "ranking": (rf"(asc|desc)\({_ATTRIBUTE}\)", "desc(date_timestamp) or asc(price)"),
}


def set_settings(decisions: Decisions, blueprint: Blueprint, edit: SetSettings) -> str:
    category = blueprint.category(edit.category)
    decided = decisions.for_category(category.key)
    changes = edit.model_dump(include=set(FORMS), exclude_none=True)
    if not (changes or edit.restore):
        raise UsageError("Give the searchable attributes, the facets or the ranking.")
    if changes.get("searchable") == []:
        raise UsageError("Name at least one searchable attribute. With none, Algolia searches them all.")
    for setting, entries in changes.items():
        for entry in entries:
            _check(category, setting, entry)
    if edit.restore:
        decided.search = SearchSettings(synonyms=decided.search.synonyms)
    decided.search = decided.search.model_copy(update=changes)
    return f"{'Set' if changes else 'Restored'} the index settings of {category.name}"


def set_synonyms(decisions: Decisions, blueprint: Blueprint, edit: SetSynonyms) -> str:
    words = list(dict.fromkeys(" ".join(word.split()) for word in edit.words if word.strip()))
    if len(words) < 2 and not edit.remove:
        raise UsageError("Give two or more words or phrases that mean the same.")
    folded, has_removed = {word.casefold() for word in words}, False
    for category in categories_named(blueprint, edit.category):
        search = decisions.for_category(category.key).search
        others = [same for same in search.synonyms if not folded <= {word.casefold() for word in same}]
        has_removed |= others != search.synonyms
        if edit.remove or others == search.synonyms:
            search.synonyms = others if edit.remove else [*others, words]
    where = (
        "every category"
        if edit.category.casefold() == EVERY_CATEGORY
        else blueprint.category(edit.category).name
    )
    if edit.remove and not has_removed:
        raise UsageError(f"There are no such synonyms in {where}.")
    return f"{'Removed' if edit.remove else 'Added'} the synonyms {', '.join(words)} in {where}"


def _check(category: Category, setting: str, entry: str) -> None:
    form, example = FORMS[setting]
    if not re.fullmatch(form, entry):
        raise UsageError(f"{entry!r} will not do for the {setting}. Write it as {example}.")
    if any(group.extractor.is_edited for group in category.groups):  # Its records may have anything.
        return
    known = IN_EVERY_RECORD[category.layout].union(
        *(group.extractor.plan.attributes() for group in category.groups)
    )
    if (name := attribute_in(entry).partition(".")[0]) not in known:
        raise UsageError(
            f"The records of {category.name} have no {name!r}. They have: {', '.join(sorted(known))}."
        )
