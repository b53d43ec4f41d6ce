"""Migrates a blueprint of format 1, which had a person's edits worked into it and a log of them beside it."""

from itertools import pairwise

from crawler_factory.blueprint import Blueprint, Decisions, Findings, MergeMove, Move, SplitMove, Stored
from crawler_factory.job import Job
from crawler_factory.review.differences import as_learnt, move_between, note_differences
from crawler_factory.review.trials import try_again
from crawler_factory.storage import version_rows

DISCOVERED = "Discovered"


def taken_apart(job: Job, blueprint: Blueprint) -> tuple[Findings, Decisions]:
    """Applying these decisions to these findings gives the same blueprint again."""
    rows = [row for row in version_rows(job.store).all() if row.version <= blueprint.version]
    history = [job.store.must_load(row.blob, Stored) for row in rows]
    decisions = Decisions(moves=_moves_in(history))
    findings = Findings(blueprint=_without_decisions(job, blueprint), moves_made=list(decisions.moves))
    walks = [place for place, row in enumerate(rows) if row.change == DISCOVERED]
    if len(walks) > 1 and blueprint == history[walks[-1]].blueprint:
        # The walk was taken further, and any edits had not yet been made again on its blueprint.
        note_differences(decisions, history[walks[-2]].blueprint, history[-2].blueprint)
        findings.moves_made = []
    else:
        note_differences(decisions, history[walks[-1]].blueprint, blueprint)
    return findings, decisions


def _moves_in(history: list[Stored]) -> list[Move]:
    moves: list[Move] = []
    for earlier, stored in pairwise(history):
        before, after, edit = earlier.blueprint, stored.blueprint, stored.edit or {"kind": None}
        if edit["kind"] == "merge":
            source, target = before.category(edit["category"]), before.category(edit["into"])
            moves.append(MergeMove(source=source.key, into=target.key))
        elif edit["kind"] == "split":
            (new,) = (category for category in after.categories if not before.with_key(category.key))
            moves.append(
                SplitMove(source=before.category(edit["category"]).key, path=edit["path"], key=new.key)
            )
        elif edit["kind"] == "import" and (move := move_between(before, after)):
            moves.append(move)
    return moves


def _without_decisions(job: Job, blueprint: Blueprint) -> Blueprint:
    """Its names and its moves stay, since what they replaced was not kept."""
    found = blueprint.model_copy(deep=True)
    for _, group in found.owners().values():
        is_changed = group.extractor.is_edited or group.fields_off
        group.extractor, group.added_fields, group.fields_off = as_learnt(group), [], {}
        if is_changed:
            try_again(job, group)
    return found
