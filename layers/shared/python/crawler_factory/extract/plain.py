"""A record as a person reads it. DocSearch records hold their text as HTML, as DocSearch shows it."""

import re
from html import unescape
from typing import Any

# With its semicolon, so that "?a=1&copy=2" from an extractor that escapes nothing stays as it is.
_ENTITY = re.compile(r"&#?\w{1,32};")


def as_plain_text(record: dict[str, Any]) -> dict[str, Any]:
    hierarchy = record.get("hierarchy")
    if not isinstance(hierarchy, dict):
        return record
    plain = record | {"hierarchy": {level: _unescaped(heading) for level, heading in hierarchy.items()}}
    if "content" in record:
        plain["content"] = _unescaped(record["content"])
    return plain


def _unescaped(value: Any) -> Any:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), value) if isinstance(value, str) else value
