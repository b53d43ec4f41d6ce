"""Reads site.toml however an editor saved it. An error names its line, and the key that was likely meant."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from crawler_factory.blueprint import FieldDecision
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.user_files import read_text
from crawler_factory.review.site_file import (
    SITE_FILE,
    AlgoliaTable,
    CategoryTable,
    ImportedTable,
    MoveTable,
    SiteFile,
)

_TABLES: dict[tuple[object, int], type[Model]] = {
    ("algolia", 2): AlgoliaTable,
    ("imported", 2): ImportedTable,
    ("moves", 3): MoveTable,
    ("categories", 3): CategoryTable,
    ("categories", 5): FieldDecision,
}
"""By a key's first part and its length, the table that it is in."""
_HEADER_OR_KEY = re.compile(r"""\s*+(?:(\[\[?)([^\]]+)\]|([\w."' -]++)\s*=)""")

Key = Sequence[str | int]


@dataclass
class ReadFile:
    path: Path
    text: str
    values: SiteFile

    def error(self, key: Key, problem: str) -> UsageError:
        return _error(self.path, self.text, key, problem)


def read_site_file(folder: Path) -> ReadFile:
    text = read_text(path := folder / SITE_FILE)
    try:
        return ReadFile(path, text, SiteFile.model_validate(tomllib.loads(text), strict=True))
    except tomllib.TOMLDecodeError as error:
        hint = " It has curly quotes or a non-breaking space: retype those." * bool(
            re.search("[“”‘’\xa0]", text)
        )
        raise UsageError(f"{path} is not TOML: {error}.{hint}") from None
    except ValidationError as error:
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = first["loc"]
    except RecursionError, ValueError:  # tomllib lets these through.
        raise UsageError(
            f"{path} has a value that is nested too deeply, or a number that is too long."
        ) from None
    if key == ("format",):
        raise _error(path, text, key, "This Crawler Factory reads only format 1: `format = 1`.")
    if first["type"] == "list_type" and "synonyms" in key[2:3]:
        raise _error(
            path, text, key, 'Give each set its own brackets, as in [["chai", "tea"], ["pot", "kettle"]].'
        )
    if first["type"] == "extra_forbidden":
        known = _TABLES.get((key[0], len(key)), SiteFile).model_fields
        raise _error(path, text, key, f"There is no such key. {likely(str(key[-1]), known)}")
    raise _error(path, text, key, f"{first['msg']}.")


def likely(typed: str, known: Iterable[str]) -> str:
    names = list(known)
    close = get_close_matches(typed.lower(), names, 1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(names)}."


def _error(path: Path, text: str, key: Key, problem: str) -> UsageError:
    return UsageError(f"{path}, line {_line_of(text, key)}, `{'.'.join(map(str, key))}`: {problem}")


def _line_of(text: str, key: Key) -> int:
    """The first that sets the key, or as much of it as any does. tomllib does not tell."""
    wanted, table, moves, best = list(map(str, key)), list[str](), 0, (0, 0)
    for number, line in enumerate(text.split("\n"), 1):
        if found := _HEADER_OR_KEY.match(line):
            parts = [part.strip(" \"'") for part in (found[2] or found[3]).split(".")]
            if found[1] == "[[":
                parts, moves = [*parts, str(moves)], moves + 1
            if found[1]:
                table, parts = parts, []
            shared = next(
                (size for size in range(len(wanted), 0, -1) if (table + parts)[:size] == wanted[:size]), 0
            )
            best = max(best, (shared, -number))
    return max(1, -best[1])
