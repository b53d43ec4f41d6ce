"""Turns what a person has changed in site.toml into edits, so that each is checked as any edit is."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.review.applying import edited
from crawler_factory.review.edits import EDIT
from crawler_factory.review.parts import findings_and_decisions
from crawler_factory.review.resolving import resolve
from crawler_factory.review.site_file import CategoryTable, SiteFile
from crawler_factory.review.site_file_reading import Key, ReadFile, likely

Edits = Iterator[tuple[Key, dict[str, Any]]]
"""Each with the key that calls for it."""


def with_file_edits(job: Job, blueprint: Blueprint, exported: SiteFile, file: ReadFile) -> Blueprint:
    """`exported` is the file as we wrote it. No version is stored."""
    wanted = file.values
    if wanted.site != exported.site:
        raise file.error(
            ["site"], f"This folder is for {exported.site}. Another site needs its own discovery."
        )
    if wanted.moves != exported.moves:
        blueprint = _with_moves(job, blueprint, file)
    blueprint = _made(job, blueprint, file, _site_edits(exported, wanted))
    for key, table in wanted.categories.items():
        if table == exported.categories.get(key):
            continue
        if not (now := SiteFile.of(blueprint).categories.get(key)):
            known = [each.key for each in blueprint.categories]
            raise file.error(["categories", key], f"There is no such category. {likely(key, known)}")
        blueprint = _made(
            job, blueprint, file, _category_edits(key, exported.categories.get(key, now), table)
        )
    if gone := [
        key for key in exported.categories if key not in wanted.categories and blueprint.with_key(key)
    ]:
        raise file.error(
            ["categories"],
            f"[categories.{gone[0]}] is missing. To give it no crawler, set `selected = false`.",
        )
    return blueprint


def _made(job: Job, blueprint: Blueprint, file: ReadFile, edits: Edits) -> Blueprint:
    for key, fields in edits:
        try:
            blueprint, _ = edited(job, blueprint, EDIT.validate_python(fields))
        except ValidationError as error:
            raise file.error(key, f"{error.errors()[0]['msg']}.") from None
        except UsageError as error:
            raise file.error(key, str(error)) from None
    return blueprint


def _with_moves(job: Job, blueprint: Blueprint, file: ReadFile) -> Blueprint:
    """Each move builds on those before it, so all from the first that differs are made anew."""
    made, wanted = SiteFile.of(blueprint).moves, file.values.moves
    same = next(
        (place for place, pair in enumerate(zip(made, wanted, strict=False)) if pair[0] != pair[1]),
        min(len(made), len(wanted)),
    )
    findings, decisions = findings_and_decisions(job, blueprint)
    del decisions.moves[same:]
    edits: Edits = (
        (
            ["moves", place],
            {"kind": "split", "category": move.source, "path": move.path, "name": move.key}
            if move.kind == "split"
            else {"kind": "merge", "category": move.source, "into": move.into},
        )
        for place, move in enumerate(wanted[same:], same)
    )
    return _made(job, resolve(job, findings, decisions, blueprint), file, edits)


def _site_edits(was: SiteFile, wanted: SiteFile) -> Edits:
    for path in was.leave_out:
        if path not in wanted.leave_out:
            yield ["leave_out"], {"kind": "leave-out", "path": path, "restore": True}
    yield from (
        (["leave_out"], {"kind": "leave-out", "path": path})
        for path in wanted.leave_out
        if path not in was.leave_out
    )
    for name in ("languages", "versions", "index_per_language"):
        if getattr(was, name) != getattr(wanted, name):
            yield [name], {"kind": "choose", name: getattr(wanted, name)}


def _category_edits(key: str, was: CategoryTable, wanted: CategoryTable) -> Edits:
    def edit(at: str, kind: str, **fields: Any) -> tuple[Key, dict[str, Any]]:
        return ["categories", key, *at.split(".")], {"kind": kind, "category": key, **fields}

    def differs(*names: str) -> bool:
        return any(getattr(was, name) != getattr(wanted, name) for name in names)

    if wanted.type is not None and differs("type"):
        yield edit("type", "type", content_type=wanted.type)
    if wanted.selected is not None and differs("selected", "type"):
        yield edit("selected", "select", selected=wanted.selected)
    if wanted.name is not None and differs("name"):
        yield edit("name", "rename", name=wanted.name)
    if wanted.index is not None and differs("index"):
        yield edit("index", "index", name=wanted.index)
    if differs("approved"):
        yield edit("approved", "approve", approved=wanted.approved)
    if differs("root", "drop"):
        yield edit(
            "drop" if differs("drop") else "root", "text", root=wanted.root, drop=wanted.drop, restore=True
        )
    for name in was.fields | wanted.fields:
        if name in was.fields and was.fields[name] != wanted.fields.get(name):
            yield edit("fields", "field", name=name, restore=True)
        if name in wanted.fields and was.fields.get(name) != wanted.fields[name]:
            yield edit(f"fields.{name}", "field", name=name, **dict(wanted.fields[name]))
    settings = [name for name in ("searchable", "facets", "ranking") if differs(name)]
    if settings:
        yield edit(
            settings[0],
            "settings",
            restore=True,
            **wanted.model_dump(include={"searchable", "facets", "ranking"}),
        )
    # Removing a set removes those that contain it. So the largest go first, and the wanted are given again.
    removed = sorted((words for words in was.synonyms if words not in wanted.synonyms), key=len, reverse=True)
    yield from (edit("synonyms", "synonyms", words=words, remove=True) for words in removed)
    for words in wanted.synonyms:
        if words not in was.synonyms or any(_folded(gone) <= _folded(words) for gone in removed):
            yield edit("synonyms", "synonyms", words=words)


def _folded(words: list[str]) -> set[str]:
    return {word.casefold() for word in words}
