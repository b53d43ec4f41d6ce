"""Reads decisions off a whole blueprint, by how it differs from another: for imports, and for format 1."""

from crawler_factory.blueprint import Blueprint, Category, Decisions, FieldDecision, Group, ImportedMove
from crawler_factory.content import Source
from crawler_factory.extract import Extractor, OwnText
from crawler_factory.review.moves import with_routes_added


def note_differences(decisions: Decisions, before: Blueprint, after: Blueprint) -> None:
    """Changes `decisions` to give the names, types, fields and code of `after`."""
    owners = before.owners()
    for category in after.categories:
        was = before.with_key(category.key)
        decided = decisions.for_category(category.key)
        for label in ("name", "index_name", "selected", "content_type"):
            if not was or getattr(was, label) != getattr(category, label):
                setattr(decided, label, getattr(category, label))
        decided.approved, decided.search = category.decided, category.search
        _note_text(decisions, category)
        fields = {group.id: _field_decisions(group) for group in category.groups}
        if not was or fields != {group.id: _field_decisions(group) for group in was.groups}:
            _note_fields(decisions, category, fields)
        for group in category.groups:
            had_code = group.id in owners and owners[group.id][1].extractor.is_edited
            if had_code or group.extractor.is_edited:
                decisions.for_group(group.id).code = group.extractor.hand_written
    decisions.choice, decisions.agent_slot = after.choice, after.agent_slot
    decisions.left_out = after.left_out


def move_between(before: Blueprint, after: Blueprint) -> ImportedMove | None:
    """How the groups and routes of `after` differ, if they do."""
    owners, move = before.owners(), ImportedMove()
    for id, (category, group) in after.owners().items():
        if id not in owners:
            update = {"extractor": as_learnt(group), "added_fields": [], "fields_off": {}}
            move.new_groups.append(group.model_copy(update=update))
        if id not in owners or owners[id][0].key != category.key:
            move.homes[id] = category.key
    routes = after.routes
    if after.session != before.session:  # It has never seen our own findings, so it cannot have removed any.
        known = {route.place for route in routes}
        routes = with_routes_added(routes, [route for route in before.routes if route.place not in known])
    if routes != before.routes:
        move.routes_before, move.routes_after = before.routes, routes
    return None if move == ImportedMove() else move


def as_learnt(group: Group) -> Extractor:
    """Without a person's code or word on the text, and with the fields that they switched off."""
    return group.extractor.with_fields(group.extractor.plan.fields | group.fields_off).with_text(OwnText())


def _field_decisions(group: Group) -> dict[str, FieldDecision]:
    decided = {name: FieldDecision(on=False) for name in group.fields_off}
    for name, field in as_learnt(group).plan.fields.items():
        if name in group.added_fields:
            decided[name] = decision = FieldDecision(on=name not in group.fields_off, type=field.type)
            match field.sources:
                case [Source(kind="css") as source]:
                    decision.selector, decision.attribute = source.query, source.attribute
                case [Source(kind="constant") as source]:
                    decision.constant = source.query
    return decided


def _note_fields(
    decisions: Decisions, category: Category, by_group: dict[str, dict[str, FieldDecision]]
) -> None:
    """What all of its groups agree on is the category's own, and so holds for groups found later."""
    first, *others = by_group.values()
    common = {name: field for name, field in first.items() if all(field == each.get(name) for each in others)}
    decisions.for_category(category.key).fields = common
    for id, fields in by_group.items():
        own = {name: field for name, field in fields.items() if name not in common}
        if own or id in decisions.groups:
            decisions.for_group(id).fields = own


def _note_text(decisions: Decisions, category: Category) -> None:
    usual = decisions.for_category(category.key).text = category.groups[0].extractor.plan.own_text
    for group in category.groups:
        own = group.extractor.plan.own_text
        if own != usual or group.id in decisions.groups:
            decisions.for_group(group.id).text = None if own == usual else own
