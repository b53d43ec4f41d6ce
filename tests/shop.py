"""The demo's tea shop, for tests that want a whole site."""

import json
import subprocess

from crawler_factory.sandbox.calls import match_globs
from crawler_factory.testing.sample_shop.site import files_of

TYPES = {"product": 8, "article": 6, "docs": 5, "marketing": 2, "legal": 2, "listing": 2}


def shop():
    return files_of("@")


def crawlers_taking(crawlers, urls):
    """For each URL, the name of every crawler that has an action for it, once for each such action."""
    taking = [[] for _ in urls]
    for crawler in crawlers:
        config = crawler["config"]
        for action in config["actions"]:
            wanted = [glob for glob in action["pathsToMatch"] if glob[0] != "!"]
            unwanted = [glob[1:] for glob in action["pathsToMatch"] if glob[0] == "!"] + config[
                "exclusionPatterns"
            ]
            for names, hits in zip(taking, match_globs(wanted + unwanted, urls), strict=True):
                if hits and max(hits) < len(wanted):
                    names.append(crawler["name"])
    return taking


def evaluated(editor_source):
    """What Node makes of a file for Algolia's editor, with each function as its type's name."""
    script = (
        "class Crawler { constructor(config) {"
        " console.log(JSON.stringify(config, (_, v) => typeof v === 'function' ? 'function' : v)) } };"
    )
    node = subprocess.run(["node"], input=script + editor_source, capture_output=True, text=True, check=True)
    return json.loads(node.stdout)
