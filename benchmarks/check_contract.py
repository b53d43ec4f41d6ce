"""Checks `build --dry-run --json`, on standard input, against Algolia's OpenAPI file and our own contract.

crawler-factory build SESSION --dry-run --json | python -m benchmarks.check_contract crawler-api.openapi.yml
"""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

from crawler_factory.testing.stand_in.contract import Config


def main() -> None:
    components = yaml.safe_load(Path(sys.argv[1]).read_text())["components"]
    schemas = components["schemas"]
    # As it is written, each half of this schema forbids the other's keys.
    halves = schemas["baseIndexSettings"]["properties"] | schemas["indexSettingsAsSearchParams"]["properties"]
    schemas["indexSettings"] = {"properties": halves, "additionalProperties": False}
    parts = {"name": "CrawlerName", "config": "Configuration"}
    body = {"properties": {part: {"$ref": f"#/components/schemas/{name}"} for part, name in parts.items()}}
    crawlers = json.load(sys.stdin)
    for crawler in crawlers:
        jsonschema.Draft7Validator(body | {"components": components}).validate(crawler)
        Config.model_validate(crawler["config"])
    print(f"{len(crawlers)} passed")


if __name__ == "__main__":
    main()
