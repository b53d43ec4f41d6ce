"""Turns an imported blueprint into decisions: only what differs from the session's own counts as one."""

from collections import Counter

from crawler_factory.blueprint import INDEX_NAME, Blueprint, Decisions, Findings, Relearnt
from crawler_factory.core.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.review.differences import as_learnt, move_between, note_differences
from crawler_factory.review.field_edits import must_be_css
from crawler_factory.review.files import MAIN
from crawler_factory.review.leaving_out import check_path
from crawler_factory.review.trials import try_again
lazy from crawler_factory.content import content_type_named


def take_from_import(
    job: Job, findings: Findings, decisions: Decisions, before: Blueprint, imported: Blueprint
) -> str:
    _check(before, imported)
    owners = before.owners()
    for category, group in imported.owners().values():
        group.samples = [url for url in group.samples if job.scope.admit(url) == url]
        group.unread = [url for url in group.unread if job.scope.admit(url) == url]
        own = owners[group.id][1] if group.id in owners else None
        text = group.extractor.plan.own_text
        for selector in filter(None, [text.root, *text.drop]):
            must_be_css(selector)
        if own and as_learnt(own).plan == as_learnt(group).plan:
            continue
        for name, field in group.extractor.plan.fields.items():
            for source in field.sources if name in group.added_fields else ():
                if source.kind == "css":
                    must_be_css(source.query)
        is_same_session = imported.session == before.session
        if own and is_same_session and category.content_type == own.extractor.content_type:
            group.extractor.hand_written = group.extractor.source  # Its plan was changed by hand.
            continue
        # Another session learnt it. It serves until this one learns it anew.
        learnt = group.model_copy(update={"extractor": as_learnt(group)})
        try_again(job, learnt)
        findings.relearnt.setdefault(group.id, {})[group.extractor.content_type] = Relearnt(
            extractor=learnt.extractor, samples=learnt.samples, trial=learnt.trial, held_out=learnt.held_out
        )
    if move := move_between(before, imported):
        decisions.moves.append(move)
        for category in before.categories:
            if all(group.id in move.homes for group in category.groups):  # It was merged away.
                decisions.categories.pop(category.key, None)
    note_differences(decisions, before, imported)
    return f"Imported version {imported.version} of session {imported.session}"


def _check(before: Blueprint, imported: Blueprint) -> None:
    if imported.site != before.site:
        raise UsageError(f"These files are for {imported.site}, and this session is for {before.site}.")
    for path in imported.left_out:
        check_path(before, path)
    categories = imported.categories
    group_ids = [group.id for category in categories for group in category.groups]
    for names in (
        [category.key for category in categories],
        [category.name.casefold() for category in categories],
        [category.index_name for category in categories],
        group_ids,
    ):
        if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
            raise UsageError(f"In {MAIN}, {repeated[0]!r} is used twice.")
    if lost := [route.group for route in imported.routes if route.group not in group_ids]:
        raise UsageError(f"In {MAIN}, a route leads to the group {lost[0]!r}, which no category has.")
    for category in categories:
        if not (INDEX_NAME.fullmatch(category.index_name) and category.groups):
            raise UsageError(
                f"In {MAIN}, {category.name} needs a group, and an index name of a-z, 0-9, _ and -."
            )
        if any(group.extractor.content_type != category.content_type for group in category.groups):
            content_type_named(category.content_type)  # Its extractors are about to be learnt anew.
