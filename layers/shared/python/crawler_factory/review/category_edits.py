"""Turns an edit to a category as a whole into decisions. Each function returns the change in words."""

import re
from copy import deepcopy
from itertools import count

from crawler_factory.blueprint import (
    INDEX_NAME,
    UNPREFIXED,
    Blueprint,
    Category,
    Decisions,
    Findings,
    MergeMove,
    SplitMove,
)
from crawler_factory.core.errors import UsageError
from crawler_factory.core.session import Area
from crawler_factory.extract import OwnText
from crawler_factory.review.edits import (
    EVERY_CATEGORY,
    Approve,
    Choose,
    Merge,
    NameIndex,
    Rename,
    Retype,
    Select,
    Split,
)
from crawler_factory.review.field_edits import must_be_unedited
from crawler_factory.review.splitting import split_off_id
lazy from crawler_factory.content import DOCUMENT, content_type_named
lazy from crawler_factory.discovery import index_name


def label(decisions: Decisions, blueprint: Blueprint, edit: Select | Approve | Rename | NameIndex) -> str:
    category = blueprint.category(edit.category)
    decided = decisions.for_category(category.key)
    match edit:
        case Select():
            decided.selected = edit.selected
            return f"{'Selected' if edit.selected else 'Excluded'} {category.name}"
        case Approve():
            decided.approved = edit.approved
            return (
                f"{'Approved' if edit.approved else 'No longer approved'} "
                f"{category.name} as {category.content_type}"
            )
        case Rename():
            decided.name = _free_name(blueprint, edit.name, category)
            return f"Renamed {category.name} to {decided.name}"
        case NameIndex():
            if not INDEX_NAME.fullmatch(edit.name):
                raise UsageError("An index name has 1 to 64 of a-z, 0-9, _ and -.")
            if any(other.index_name == edit.name and other is not category for other in blueprint.categories):
                raise UsageError(f"Another category has the index {edit.name}. Merge the two to share it.")
            decided.index_name = edit.name
            return f"Named the index of {category.name} {edit.name}"


def retype(decisions: Decisions, blueprint: Blueprint, edit: Retype) -> str:

    category, kind = blueprint.category(edit.category), content_type_named(edit.content_type)
    decided = decisions.for_category(category.key)
    change = f"Made {category.name} {kind.name}"
    if category.content_type != kind.name:
        if category.has_documents or kind.name == DOCUMENT:
            raise UsageError("Only PDFs and Office files have the type document, and they have no other.")
        must_be_unedited(category, category.groups)
        decided.selected_by_type = kind.selected
        if decided.selected is None and kind.selected != category.selected:
            gets = "is now selected, and gets a" if kind.selected else "is now excluded, and gets no"
            change += f". Like other {kind.name} pages it {gets} crawler"
    decided.content_type, decided.approved = kind.name, True
    return change


def merge(decisions: Decisions, blueprint: Blueprint, edit: Merge) -> str:
    source, target = blueprint.category(edit.category), blueprint.category(edit.into)
    if source is target:
        raise UsageError("A category cannot be merged into itself.")
    if source.has_documents != target.has_documents:
        raise UsageError("Documents and pages cannot share a category.")
    if source.content_type != target.content_type:  # The records of one index need one shape.
        must_be_unedited(source, source.groups)
    for group in source.groups:
        if fields := decisions.fields_of(source.key, group.id):
            decisions.for_group(group.id).fields = deepcopy(fields)
        if (text := decisions.text_of(source.key, group.id)) != OwnText():
            decisions.for_group(group.id).text = text
    synonyms = decisions.for_category(target.key).search.synonyms
    synonyms += [words for words in source.search.synonyms if words not in synonyms]
    decisions.categories.pop(source.key, None)
    decisions.for_category(target.key).approved = True
    decisions.moves.append(MergeMove(source=source.key, into=target.key))
    change = f"Merged {source.name} into {target.name}"
    if source.selected != target.selected:
        change += f". Its pages now get {'a' if target.selected else 'no'} crawler"
    return change


def split(findings: Findings, decisions: Decisions, blueprint: Blueprint, edit: Split, area: Area) -> str:
    """The new category starts with all that was learnt and decided for the old one."""

    source, name = blueprint.category(edit.category), _free_name(blueprint, edit.name)
    key = _free_key(findings, decisions, blueprint, name)
    decisions.moves.append(SplitMove(source=source.key, path=edit.path, key=key))
    own = {"name": name, "index_name": index_name(area, key), "selected": None, "selected_by_type": None}
    decisions.categories[key] = decisions.for_category(source.key).model_copy(deep=True, update=own)
    for group in source.groups:
        if group.id in decisions.groups:
            decisions.groups[split_off_id(group.id, key)] = deepcopy(decisions.groups[group.id])
        if group.id in findings.relearnt:
            findings.relearnt[split_off_id(group.id, key)] = deepcopy(findings.relearnt[group.id])
    return f"Split {name} from {source.name}"


def choose(decisions: Decisions, blueprint: Blueprint, edit: Choose) -> str:
    offered = {
        "languages": [UNPREFIXED, *blueprint.path_languages],
        "versions": [UNPREFIXED, *blueprint.version_folders],
    }
    changes = edit.model_dump(exclude={"kind"}, exclude_none=True)
    for what, known in offered.items():
        if unknown := [each for each in changes.get(what, ()) if each not in known]:
            raise UsageError(
                f"The site's paths have no {unknown[0]!r}. Its {what} are: {', '.join(known) or 'none'}."
            )
    choice = decisions.choice = decisions.choice.model_copy(update=changes)
    indices = "an index for each language" if choice.index_per_language else "one index with facets"
    languages, versions = ", ".join(choice.languages), ", ".join(choice.versions)
    return f"Chose {languages or 'all languages'} and {versions or 'all versions'}, in {indices}"


def _free_name(blueprint: Blueprint, given: str, owner: Category | None = None) -> str:
    name, taken = " ".join(given.split()), {EVERY_CATEGORY}
    for other in blueprint.categories:
        if other is not owner:
            taken |= {other.name.casefold(), other.key}
    if not name or name.casefold() in taken:
        raise UsageError(f"The name {name!r} is not free. Choose another.")
    return name


def _free_key(findings: Findings, decisions: Decisions, blueprint: Blueprint, name: str) -> str:
    """Nor may it be one that a category had before it was merged away."""
    stem = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:24] or "part"
    taken = {category.key for category in blueprint.categories + findings.blueprint.categories}
    taken |= {move.key for move in decisions.moves if isinstance(move, SplitMove)}
    taken |= decisions.categories.keys()
    indices = [category.index_name for category in blueprint.categories]
    keys = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(
        key
        for key in keys
        if key not in taken and not any(f"_{each}".endswith(f"_{key}") for each in indices)
    )
