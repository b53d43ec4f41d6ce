"""Applies a person's decisions to the findings. Every version of a blueprint is made here."""

from collections.abc import Iterator

from crawler_factory.blueprint import (
    Blueprint,
    Category,
    CategoryDecisions,
    Decisions,
    FieldDecision,
    Findings,
    Group,
    MergeMove,
    save_findings,
)
from crawler_factory.core.errors import UsageError
from crawler_factory.core.gap import Gap
from crawler_factory.extract import Extractor
from crawler_factory.job import Job
from crawler_factory.review.leaving_out import leave_out
from crawler_factory.review.moves import make_move
from crawler_factory.review.relearning import use_extractor_for
from crawler_factory.review.trials import try_again


def resolve(job: Job, findings: Findings, decisions: Decisions, previous: Blueprint | None) -> Blueprint:
    """The blueprint to follow `previous`, whose tests stand where nothing has changed.

    What has to be learnt or counted on the way is added to `findings`, which are then stored.
    A decision that cannot be applied becomes a gap, and is kept for the day when it can.
    """
    blueprint = findings.blueprint.model_copy(deep=True)
    problems: list[str] = []
    for move in decisions.moves:
        # A merge is made every time, since a repair may bring the merged category back.
        if move not in findings.moves_made or isinstance(move, MergeMove):
            problems += make_move(job, findings, blueprint, move)
    tested = previous.owners() if previous else {}
    for category in blueprint.categories:
        _label(category, decisions.categories.get(category.key, CategoryDecisions()))
        for group in category.groups:
            before = tested[group.id][1] if group.id in tested else None
            problems += _settle_extractor(job, findings, decisions, blueprint, category, group, before)
    _keep_names_apart(blueprint, decisions)
    leave_out(job, blueprint, decisions.left_out)
    problems += _decisions_left_over(blueprint, decisions)
    blueprint.gaps += [Gap(kind="edit", detail=problem) for problem in dict.fromkeys(problems)]
    blueprint.choice, blueprint.agent_slot = decisions.choice, decisions.agent_slot
    blueprint.version = previous.version if previous else 0
    blueprint.decisions, blueprint.findings = decisions, save_findings(job.store, findings)
    return blueprint


def with_fields(extractor: Extractor, fields: dict[str, FieldDecision]) -> Extractor:
    """With each of a person's selectors in place. Those that are switched off are still in it."""
    for name, decided in fields.items():
        if decided.selector:
            extractor = extractor.with_field(name, decided.selector, decided.attribute, decided.type)
        elif decided.constant:
            extractor = extractor.with_constant(name, decided.constant, decided.type)
        elif decided.type and (field := extractor.plan.fields.get(name)):
            extractor = extractor.with_fields(
                extractor.plan.fields | {name: field.model_copy(update={"type": decided.type})}
            )
    return extractor


def _label(category: Category, decided: CategoryDecisions) -> None:
    category.name = decided.name or category.name
    category.index_name = decided.index_name or category.index_name
    category.content_type = decided.content_type or category.content_type
    category.decided, category.search = decided.approved, decided.search
    if decided.selected is not None:
        category.selected = decided.selected
    elif decided.selected_by_type is not None:
        category.selected = decided.selected_by_type


def _settle_extractor(
    job: Job,
    findings: Findings,
    decisions: Decisions,
    blueprint: Blueprint,
    category: Category,
    group: Group,
    before: Group | None,
) -> list[str]:
    """Gives the group its extractor, and a test of that very extractor. Returns what could not be done."""
    problems = []
    fields = decisions.fields_of(category.key, group.id)
    try:
        use_extractor_for(job, findings, blueprint, group, category.content_type, before)
    except UsageError as error:
        problems.append(f"{category.name} cannot be made {category.content_type}. {error}")
    learnt = group.extractor
    try:
        group.extractor = with_fields(learnt, fields).with_text(decisions.text_of(category.key, group.id))
    except UsageError as error:
        problems.append(f"The fields that were set for {category.name} cannot be used. {error}")
    available = group.extractor.plan.fields
    group.added_fields = sorted(
        name for name in available if name in fields and fields[name].changes_the_field
    )
    group.fields_off = {
        name: field for name, field in available.items() if name in fields and not fields[name].on
    }
    group.extractor = group.extractor.with_fields(
        {name: field for name, field in available.items() if name not in group.fields_off}
    )
    if group.id in decisions.groups:
        group.extractor.hand_written = decisions.groups[group.id].code

    if before and (before.extractor, before.samples) == (group.extractor, group.samples):
        group.trial, group.held_out = before.trial, before.held_out
    elif group.extractor != learnt or any(page.url not in group.samples for page in group.trial.pages):
        try_again(job, group)
    return problems


def _keep_names_apart(blueprint: Blueprint, decisions: Decisions) -> None:
    """A category that was found later gives way to a name that a person has already chosen."""
    for label, separator in (("name", " "), ("index_name", "_")):
        chosen = {key for key, decided in decisions.categories.items() if getattr(decided, label)}
        taken: set[str] = set()
        for category in sorted(blueprint.categories, key=lambda each: each.key not in chosen):
            name, number = getattr(category, label), 1
            while name.casefold() in taken:
                number += 1
                name = f"{getattr(category, label)[:60]}{separator}{number}"
            taken.add(name.casefold())
            setattr(category, label, name)


def _decisions_left_over(blueprint: Blueprint, decisions: Decisions) -> Iterator[str]:
    keys, groups = {category.key for category in blueprint.categories}, blueprint.owners()
    for key, decided in decisions.categories.items():
        if key not in keys and decided != CategoryDecisions():
            yield f"There is no category {decided.name or key} now. Your edits are kept in case it returns."
    # A split copies a group's code to both parts, and one part may have no pages.
    in_use = {group.extractor.hand_written for _, group in groups.values()}
    for id, of_group in decisions.groups.items():
        if of_group.code and of_group.code not in in_use:
            yield f"There is no group {id} now. Your extractor for it is kept in case it returns."
