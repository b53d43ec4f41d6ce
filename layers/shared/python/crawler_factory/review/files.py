"""A blueprint as files for git: blueprint.json, and each extractor as JavaScript beside it."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import UsageError
from crawler_factory.core.user_files import read_text
from crawler_factory.extract import Extractor
from crawler_factory.review.field_edits import tidy_source
lazy from crawler_factory.extract import was_generated

MAIN = "blueprint.json"
LARGEST_EXTRACTOR = 16 * 2**20


def as_files(blueprint: Blueprint) -> dict[str, str]:
    """By relative path. The same blueprint always gives the same text."""
    document, files = blueprint.model_dump(mode="json", exclude={"decisions", "findings"}), {}
    for extractor, (_, group) in zip(_extractors_in(document), blueprint.owners().values(), strict=True):
        name = _file_for(group.id)
        files[name] = group.extractor.source.strip() + "\n"
        del extractor["hand_written"]
        extractor["source"] = name
        # A later release generates other code, and must still see that nobody has touched this file.
        extractor["generated"] = None if group.extractor.is_edited else digest(files[name].strip())
    return {MAIN: json.dumps(document, indent=2, ensure_ascii=False) + "\n", **files}


def read_files(folder: Path) -> Blueprint:
    path = folder / MAIN
    try:
        document = json.loads(path.read_bytes())
        checksums = [extractor.pop("generated", None) for extractor in _extractors_in(document)]
        blueprint = Blueprint.model_validate(document)
        groups = [group for category in blueprint.categories for group in category.groups]
        for group, checksum in zip(groups, checksums, strict=True):
            path = folder / _file_for(group.id)
            _take_code(group.extractor, tidy_source(read_text(path, LARGEST_EXTRACTOR)), checksum)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",):
            raise UsageError(f"{path} is of a format that this Crawler Factory is too old for.") from None
        raise UsageError(f"In {path}, {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"Cannot read {path}: {error}.") from None
    return blueprint


def _file_for(group_id: str) -> str:
    return f"extractors/{group_id}.js"


def _extractors_in(document: Any) -> list[dict[str, Any]]:
    """None, if the document is not laid out as a blueprint. Validating it then says where."""
    try:
        found = [group["extractor"] for category in document["categories"] for group in category["groups"]]
    except KeyError, TypeError:
        return []
    return [extractor for extractor in found if isinstance(extractor, dict)]


def _take_code(extractor: Extractor, code: str, generated_checksum: str | None) -> None:

    extractor.hand_written = None
    is_generated = digest(code) == generated_checksum or code == extractor.source
    if not (is_generated or was_generated(code, extractor.plan)):
        extractor.hand_written = code
