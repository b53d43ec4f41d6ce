"""The kinds of content that a site can have. They are data: the TOML files here, then the user's own."""

import tomllib
from functools import cache, reduce
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from crawler_factory.content.types.records import RecordShape
from crawler_factory.content.types.signals import Signals
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.settings import Settings
from crawler_factory.core.user_files import read_text

BUILT_IN = [
    Path(__file__).with_name(name) for name in ("kinds.toml", "signals.toml", "words.toml", "records.toml")
]
DOCUMENT = "document"
"""The type of files. All the others are types of page."""


class ContentType(Model):
    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    label: str = Field(min_length=1)
    """What a category of this type is called."""
    about: str = ""
    """What counts as one, in a few words. The language model is told this."""
    selected: bool = True
    """Whether such a category gets a crawler unless a person says otherwise."""
    signals: Signals = Field(default_factory=Signals)
    record: RecordShape = Field(default_factory=RecordShape)


def content_types() -> dict[str, ContentType]:
    return _load(Settings.from_environment().content_types)


def page_types() -> dict[str, ContentType]:
    return {name: kind for name, kind in content_types().items() if name != DOCUMENT}


def content_type_named(name: str) -> ContentType:
    known = content_types()
    if name not in known:
        raise UsageError(f"There is no content type {name!r}. The types are: {', '.join(known)}.")
    return known[name]


def users_record_table(name: str) -> dict[str, Any]:
    """What the user's own file says about a type's records and index. An extractor keeps a copy."""
    content_types()  # Says what is wrong with the file, if anything is.
    users_file = Settings.from_environment().content_types
    return dict(_users_tables(users_file).get(name, {}).get("record", {})) if users_file else {}


def record_shape(name: str, record_table: dict[str, Any]) -> RecordShape:
    """The built-in shape with a user's table over it, whatever file the settings name now."""
    built_in = _built_in_tables().get(name, {}).get("record", {})
    return RecordShape.model_validate(_overlay(built_in, record_table))


@cache
def _load(users_file: Path | None) -> dict[str, ContentType]:
    try:
        tables = _overlay(_built_in_tables(), _users_tables(users_file) if users_file else {})
        return {name: _validate(name, table) for name, table in tables.items()}
    except ValueError as error:
        raise UsageError(f"Cannot use the content types in {users_file}: {error}") from None


@cache
def _built_in_tables() -> dict[str, Any]:
    return reduce(_overlay, (tomllib.loads(path.read_text("utf-8")) for path in BUILT_IN))


@cache
def _users_tables(path: Path) -> dict[str, Any]:
    return tomllib.loads(read_text(path))


def _validate(name: str, table: object) -> ContentType:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, such as [{name}]")
    try:
        return ContentType.model_validate(
            {"label": name.replace("_", " ").capitalize(), **table, "name": name}
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join([name, *map(str, first['loc'])])}: {first['msg']}") from None


def _overlay(below: Any, above: Any) -> Any:
    """Tables merge key by key; any other value replaces the one below."""
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _overlay(below.get(key), value) for key, value in above.items()}
    return above
