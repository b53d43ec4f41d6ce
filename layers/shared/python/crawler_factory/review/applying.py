"""Applies an edit, and stores the result as a new version of the blueprint."""

from collections.abc import Callable

from crawler_factory.blueprint import Blueprint, Decisions, Findings, latest_blueprint, save_blueprint, stale
from crawler_factory.core.errors import ConflictError, UsageError
from crawler_factory.core.wording import counted
from crawler_factory.job import Job
from crawler_factory.review import category_edits, edits, field_edits, search_edits
from crawler_factory.review.edits import Edit, Replace
from crawler_factory.review.importing import take_from_import
from crawler_factory.review.leaving_out import decide_to_leave_out
from crawler_factory.review.parts import findings_and_decisions
from crawler_factory.review.resolving import resolve
from crawler_factory.review.trials import try_on_live_pages

Then = Callable[[Blueprint], Blueprint]
"""Further changes, which go into the same version."""


def apply(
    job: Job, edit: Edit | Replace, made_on: int | None, then: Then | None = None
) -> tuple[Blueprint, str]:
    """The new blueprint, and the change in words. `made_on` is the version that the person was looking at."""
    before = latest_blueprint(job.store)
    if job.store.session().stage != "done":
        raise ConflictError("The session is being discovered further. Edit its blueprint when that is done.")
    if made_on not in (None, before.version):
        raise stale(made_on or 0)
    blueprint, change = edited(job, before, edit)
    blueprint = then(blueprint) if then else blueprint
    save_blueprint(job.store, blueprint, change)
    is_approval = isinstance(edit, edits.Approve)
    job.audit("approved" if is_approval else "edited", f"Version {blueprint.version}: {change}")
    return blueprint, change


def edited(job: Job, before: Blueprint, edit: Edit | Replace) -> tuple[Blueprint, str]:
    """What the edit would make of the blueprint. No version is stored."""
    if isinstance(edit, edits.MovePages):
        return _moved(job, before, edit)
    findings, decisions = findings_and_decisions(job, before)
    change = _decide(job, findings, decisions, before, edit)
    blueprint = resolve(job, findings, decisions, before)
    if isinstance(edit, edits.Retest):
        try_on_live_pages(job, blueprint, blueprint.category(edit.category), edit.urls)
    elif isinstance(edit, edits.Split):
        _check_split(before, blueprint, edit)
    elif isinstance(edit, edits.LeaveOut) and not edit.restore:
        fewer = sum(each.url_count for each in before.categories) - sum(
            each.url_count for each in blueprint.categories
        )
        change += f", which has {counted(fewer, 'page')} today"
    elif isinstance(edit, edits.Retype | edits.Merge):
        for gap in blueprint.gaps:
            if gap.kind == "edit" and gap not in before.gaps:
                raise UsageError(gap.detail)
    return blueprint, change


def _moved(job: Job, before: Blueprint, edit: edits.MovePages) -> tuple[Blueprint, str]:
    source, target = before.category(edit.category), before.category(edit.into)
    if source is target:
        raise UsageError(f"Those pages are in {target.name} already.")
    name = f"Moved {len(before.decisions.moves) + 1}"
    apart, _ = edited(job, before, edits.Split(category=source.key, path=edit.path, name=name))
    change = f"Moved {counted(apart.category(name).url_count, 'page')} from {source.name} to {target.name}"
    return edited(job, apart, edits.Merge(category=name, into=target.key))[0], change


def _decide(
    job: Job, findings: Findings, decisions: Decisions, before: Blueprint, edit: Edit | Replace
) -> str:
    match edit:
        case edits.Select() | edits.Approve() | edits.Rename() | edits.NameIndex():
            return category_edits.label(decisions, before, edit)
        case edits.Retype():
            return category_edits.retype(decisions, before, edit)
        case edits.Merge():
            return category_edits.merge(decisions, before, edit)
        case edits.Split():
            return category_edits.split(findings, decisions, before, edit, job.session.scope[0])
        case edits.Choose():
            return category_edits.choose(decisions, before, edit)
        case edits.SetField():
            return field_edits.set_field(findings, decisions, before, edit)
        case edits.SetText():
            return field_edits.set_text(decisions, before, edit)
        case edits.LeaveOut():
            return decide_to_leave_out(decisions, before, edit)
        case edits.SetSettings():
            return search_edits.set_settings(decisions, before, edit)
        case edits.SetSynonyms():
            return search_edits.set_synonyms(decisions, before, edit)
        case edits.SetExtractor():
            return field_edits.set_code(decisions, before, edit)
        case edits.MovePages():
            raise AssertionError("it is a split and a merge")
        case edits.Retest():
            return f"Tested {before.category(edit.category).name} again"
        case Replace():
            return take_from_import(job, findings, decisions, before, edit.blueprint)


def _check_split(before: Blueprint, after: Blueprint, edit: edits.Split) -> None:
    source = before.category(edit.category)
    if all(before.with_key(category.key) for category in after.categories):
        raise UsageError(f"{source.name} has no pages under {edit.path}.")
    if not (rest := after.with_key(source.key)) or not rest.url_count:
        raise UsageError(f"All of {source.name} is under {edit.path}. Rename it, or merge it into another.")
