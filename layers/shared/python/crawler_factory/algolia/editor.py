"""A configuration as the JavaScript that Algolia's editor holds."""

import json
import re
from typing import Any

_BARE_KEY = re.compile(r"[A-Za-z_]\w*")
WIDTH = 90
CRAWLER_KEY_PLACEHOLDER = "KEEP_THE_CRAWLERS_OWN_KEY"


def editor_source(config: dict[str, Any]) -> str:
    """Pasting a config with no `apiKey` over a crawler's removes its key, so this has a place for one."""
    with_key = {"appId": config.get("appId"), "apiKey": CRAWLER_KEY_PLACEHOLDER} | config
    return f"new Crawler({as_javascript(with_key)});\n"


def as_javascript(value: Any, indent: str = "") -> str:
    """Text goes through `json.dumps`, so whatever a site put in a URL stays inside its string."""
    inner = indent + "  "
    if isinstance(value, dict) and value.get("__type") == "function":
        source: str = value["source"].strip()
        # Indenting would change what a template literal holds across lines.
        spans_lines = any(line.count("`") % 2 for line in source.splitlines())
        return source if spans_lines else re.sub(r"\n(?=.)", f"\n{indent}", source)
    if isinstance(value, dict) and value:
        keys = (key if _BARE_KEY.fullmatch(key) else json.dumps(key) for key in value)
        lines = [
            f"{inner}{key}: {as_javascript(item, inner)},\n"
            for key, item in zip(keys, value.values(), strict=True)
        ]
        return "{\n" + "".join(lines) + indent + "}"
    if isinstance(value, list) and len(json.dumps(value)) > WIDTH:
        return "[\n" + "".join(f"{inner}{as_javascript(item, inner)},\n" for item in value) + indent + "]"
    if isinstance(value, list):
        return "[" + ", ".join(as_javascript(item, indent) for item in value) + "]"
    return json.dumps(value)
