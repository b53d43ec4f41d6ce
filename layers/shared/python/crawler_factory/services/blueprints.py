"""Reading and changing a session's blueprint."""

from dataclasses import dataclass
from pathlib import Path

from crawler_factory.blueprint import Blueprint, blueprint_numbered, latest_blueprint
from crawler_factory.extract import PageTrial, Trial
from crawler_factory.job import Job
from crawler_factory.pipeline import update_mirror
from crawler_factory.review import (
    Edit,
    Replace,
    Retest,
    SetExtractor,
    Then,
    apply,
    difference,
    edited,
    read_files,
    restore,
)
from crawler_factory.services.summary import Summary, summary_of
from crawler_factory.storage import Version, version_rows
lazy from crawler_factory.services.folders.sessions import with_edits_in


@dataclass
class EditOutcome:
    blueprint: Blueprint
    summary: Summary
    change: str
    """In words."""
    tests: dict[str, list[PageTrial]]
    """By category key, the pages that the edit had tested."""


def edit(job: Job, change: Edit | Replace, made_on: int | None, then: Then | None = None) -> EditOutcome:
    """`made_on` is the version that the person was looking at."""
    earlier = {name: group.trial for name, (_, group) in latest_blueprint(job.store).owners().items()}
    blueprint, words = apply(job, change, made_on, then)
    update_mirror(job)
    asked_for = blueprint.category(change.category) if isinstance(change, Retest) else None
    tests: dict[str, list[PageTrial]] = {}
    for category, group in blueprint.owners().values():
        if category is asked_for or group.trial != earlier.get(group.id):
            tests.setdefault(category.key, []).extend(group.trial.pages)
    return EditOutcome(blueprint, summary_of(blueprint, job.session), words, tests)


def history(job: Job) -> list[Version]:
    return list(version_rows(job.store).all())


def extractor_source(job: Job, category: str, group: str | None) -> str:
    return latest_blueprint(job.store).category(category).group(group).extractor.source


def try_extractors(job: Job, category: str, group: str | None, source: str | None) -> list[Trial]:
    """A category's own, or `source` in place of one group's. Nothing is saved."""
    blueprint = latest_blueprint(job.store)
    if source is None:
        tested, _ = edited(job, blueprint, Retest(category=category))
        return [each.trial for each in tested.category(category).groups]
    tested, _ = edited(job, blueprint, SetExtractor(category=category, group=group, source=source))
    return [tested.category(category).group(group).trial]


def go_back(job: Job, number: int, made_on: int | None) -> EditOutcome:
    blueprint, words = restore(job, number, made_on)
    update_mirror(job)
    return EditOutcome(blueprint, summary_of(blueprint, job.session), words, {})


def changes_in(job: Job, number: int, since: int | None = None) -> list[str]:
    """By default, since the version before."""
    new, old = (blueprint_numbered(job.store, each) for each in (number, since or max(1, number - 1)))
    return difference(old, new)


def import_files(job: Job, folder: Path, made_on: int | None) -> tuple[EditOutcome, bool]:
    """Also says whether the files are this session's, and so should be written anew to name their version."""

    imported = read_files(folder)
    is_own = imported.session == job.session.id
    made_on = made_on or (imported.version if is_own else None)
    return edit(
        job, Replace(blueprint=imported), made_on, lambda blueprint: with_edits_in(job, blueprint, folder)
    ), is_own
