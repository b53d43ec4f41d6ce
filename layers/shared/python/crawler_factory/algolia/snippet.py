"""The search box to paste into a site."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from crawler_factory.algolia.previewing import IndexView

KEY_PLACEHOLDER = "YOUR_SEARCH_ONLY_KEY"


def snippet_of(app_id: str, search_key: str, views: Sequence[IndexView]) -> str:
    indices = [{"name": view.name, "label": view.label} for view in views]
    options = json.dumps({"appId": app_id, "searchKey": search_key, "indices": indices})
    template = Template(files(__package__).joinpath("snippet.html").read_text("utf-8"))
    # A category's name could otherwise end the script element.
    return template.substitute(options=options.replace("<", "\\u003c"))
