"""Turns an edit to a category's fields or code into decisions."""

import json

from crawler_factory.blueprint import Blueprint, Category, Decisions, FieldDecision, Findings, Group
from crawler_factory.content import RecordField
from crawler_factory.core.errors import ExtractorError, UsageError
from crawler_factory.extract import OwnText
from crawler_factory.review.edits import EVERY_CATEGORY, SetExtractor, SetField, SetText
lazy from crawler_factory.sandbox import run_extractor


def categories_named(blueprint: Blueprint, name: str) -> list[Category]:
    if name.casefold() == EVERY_CATEGORY:
        return [category for category in blueprint.categories if category.selected]
    return [blueprint.category(name)]


def set_field(findings: Findings, decisions: Decisions, blueprint: Blueprint, edit: SetField) -> str:
    chosen = categories_named(blueprint, edit.category)
    if edit.type and edit.name == "title":
        raise UsageError("A title is always text.")
    if edit.selector is not None or edit.constant is not None:
        return _set_source(findings, decisions, chosen, edit)
    having = [category for category in chosen if edit.name in _fields_of(category)]
    if not having:
        known = ", ".join(sorted({name for category in chosen for name in _fields_of(category)}))
        raise UsageError(f"There is no field {edit.name!r} to switch. There are: {known}.")
    if edit.name == "title" and not edit.on:
        raise UsageError("Every record needs a title. Give it another selector instead.")
    for category in having:
        must_be_unedited(category, [group for group in category.groups if edit.name in _fields_in(group)])
        if edit.restore:
            _forget(decisions, category, edit.name)
            continue
        decisions.for_category(category.key).fields.setdefault(edit.name, FieldDecision())
        for fields in _field_decisions(decisions, category):
            if edit.name in fields:
                fields[edit.name].on = edit.on
                fields[edit.name].type = edit.type or fields[edit.name].type
    if edit.type and not edit.restore:
        return f"Gave the field {edit.name} the type {edit.type} in {_names(having)}"
    verb = "Switched on" if edit.on else "Switched off"
    if edit.restore:
        verb = "Restored"
    return f"{verb} the field {edit.name} in {_names(having)}"


def set_text(decisions: Decisions, blueprint: Blueprint, edit: SetText) -> str:
    chosen = categories_named(blueprint, edit.category)
    if not (edit.root or edit.drop or edit.restore):
        raise UsageError("Give a selector for the text's root, or one to drop from it.")
    for selector in filter(None, [edit.root, *edit.drop]):
        must_be_css(selector)

    def changed(text: OwnText) -> OwnText:
        text = OwnText() if edit.restore else text
        return OwnText(root=edit.root or text.root, drop=list(dict.fromkeys(text.drop + edit.drop)))

    for category in chosen:
        must_be_unedited(category, category.groups)
        decided = decisions.for_category(category.key)
        decided.text = changed(decided.text)
        for group in category.groups:
            if (of_group := decisions.groups.get(group.id)) and of_group.text:
                of_group.text = changed(of_group.text)
    return f"{'Changed' if edit.root or edit.drop else 'Restored'} the text of {_names(chosen)}"


def set_code(decisions: Decisions, blueprint: Blueprint, edit: SetExtractor) -> str:
    category = blueprint.category(edit.category)
    group = category.group(edit.group)
    code = None if edit.source is None else tidy_source(edit.source)
    if code == group.extractor.with_fields(group.extractor.plan.fields).source:
        code = None  # Saved as it was generated, so it can go on following its plan.
    decisions.for_group(group.id).code = code
    return f"{'Edited' if code else 'Restored'} the extractor {group.id} of {category.name}"


def tidy_source(source: str) -> str:
    """As an editor saves it, a function may have gained other line ends and a semicolon."""
    if not source.strip():
        raise UsageError("The extractor's code is empty.")
    return source.replace("\r\n", "\n").strip().removesuffix(";")


def must_be_unedited(category: Category, groups: list[Group]) -> None:
    for group in groups:
        if group.extractor.is_edited:
            raise UsageError(
                f"The extractor {group.id} of {category.name} was edited by hand, and this would undo that. "
                "Change its code instead, or restore it first."
            )


def must_be_css(selector: str) -> None:
    """Asks Cheerio, since it is what will read the selector."""

    # `$` takes text that opens with < for HTML, and Cheerio lets a combinator dangle.
    is_valid = not selector.lstrip().startswith("<") and not selector.rstrip().endswith((">", "+", "~"))
    try:
        run_extractor(f"({{ $ }}) => ($.root().find({json.dumps(selector)}), [])", "https://example.com/", "")
    except ExtractorError:
        is_valid = False
    if not is_valid:
        raise UsageError(f"{selector[:200]!r} is not a CSS selector. One looks like `.price` or `h1 > a`.")


def _set_source(findings: Findings, decisions: Decisions, chosen: list[Category], edit: SetField) -> str:
    if edit.restore:
        raise UsageError("A field is either given a selector or restored, not both.")
    if edit.selector is not None and edit.constant is not None:
        raise UsageError("A field has either a selector or a constant, not both.")
    for category in chosen:
        must_be_unedited(category, category.groups)
        extractor = category.groups[0].extractor  # It refuses a name or a value that cannot be used.
        if edit.constant is None:
            extractor.with_field(edit.name, edit.selector or "")
        else:
            extractor.with_constant(edit.name, edit.constant)
    if edit.selector:
        must_be_css(edit.selector)
    replaced = [category for category in chosen if _is_learnt(findings, category, edit.name)]
    for category in chosen:
        present = _fields_of(category).get(edit.name)
        _forget(decisions, category, edit.name)
        decisions.for_category(category.key).fields[edit.name] = FieldDecision(
            on=edit.on,
            selector=edit.selector,
            attribute=edit.attribute,
            constant=edit.constant,
            type=edit.type or (present.type if present else None),
        )
    change = f"Set the field {edit.name} in {_names(chosen)}"
    if replaced:
        change += f". It replaces the learnt {edit.name} of {_names(replaced)}, which can be restored"
    return change


def _is_learnt(findings: Findings, category: Category, name: str) -> bool:
    for group in category.groups:
        learnt = findings.extractor_of(group.id, category.content_type)
        if learnt and name in learnt.plan.fields and name not in learnt.plan.unfilled:
            return True
    return False


def _field_decisions(decisions: Decisions, category: Category) -> list[dict[str, FieldDecision]]:
    of_groups = [decisions.groups[each.id].fields for each in category.groups if each.id in decisions.groups]
    return [decisions.for_category(category.key).fields, *of_groups]


def _forget(decisions: Decisions, category: Category, name: str) -> None:
    for fields in _field_decisions(decisions, category):
        fields.pop(name, None)


def _fields_in(group: Group) -> dict[str, RecordField]:
    return group.extractor.plan.fields | group.fields_off


def _fields_of(category: Category) -> dict[str, RecordField]:
    return {name: field for group in category.groups for name, field in _fields_in(group).items()}


def _names(categories: list[Category]) -> str:
    return ", ".join(category.name for category in categories)
