"""Reads a `new Crawler({...})` file. It is run in the sandbox, where it can reach nothing."""

import json
import re
from typing import Any

from crawler_factory.core.errors import ExtractorError, UsageError
from crawler_factory.sandbox import run_extractor

# The file is handed over as text, so that its functions come back just as they were written.
_READER = """() => {
  const configs = [];
  const odd = [];
  const { stringify } = JSON;
  new Function("Crawler", "module", %s)(class { constructor(config) { configs.push(config); } }, {});
  const plain = (key, value) => {
    if (value instanceof RegExp) return void odd.push(key);
    if (typeof value !== "function") return value;
    const source = String(value);
    const isMethod = /^(async )?(?!function\\b|async\\b)[\\w$]+\\s*\\(/.test(source);
    return { __type: "function", source: isMethod ? source.replace(/^(async )?/, "$1function ") : source };
  };
  return [{ configs: stringify(configs, plain), odd }];
}"""


def config_in(source: str, name: str) -> tuple[dict[str, Any], list[str]]:
    """As the Crawler API takes it. Also the keys whose values it cannot take."""
    try:
        [reply] = run_extractor(_READER % json.dumps(source), "https://example.com/", "")
    except ExtractorError as error:
        cause = re.sub(r"^The extractor (failed at line \d+: )?", "", str(error))  # The line is ours.
        raise UsageError(f"{name} cannot be run: {cause}.") from None
    try:
        configs = json.loads(reply["configs"])
    except RecursionError:
        raise UsageError(f"{name} has a value that is nested too deeply.") from None
    if len(configs) != 1 or not isinstance(configs[0], dict):
        raise UsageError(f"{name} must have one `new Crawler({{...}})`, and has {len(configs)}.")
    return configs[0], reply["odd"]
