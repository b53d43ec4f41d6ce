"""A search page on InstantSearch and DocSearch. Its script is served with it, so it loads nothing from
others.
"""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

from crawler_factory.algolia.account import operators_url
from crawler_factory.algolia.previewing import IndexView
from crawler_factory.algolia.snippet import KEY_PLACEHOLDER
from crawler_factory.core.errors import CrawlerFactoryError

BUILT = Path(__file__).parent.parent / "dashboard_files" / "search-box"
"""From dashboard/src/searchBox."""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
<title>Search</title>
<main>
<h1 style="font-family: system-ui, sans-serif; text-align: center">Search</h1>
<!-- Paste from here... -->
<link rel="stylesheet" href="search-box.css">
<div id="site-search" data-options='{options}'></div>
<script src="search-box.js" defer></script>
<!-- ...to here. -->
</main>
</html>
"""


def search_page(app_id: str, search_key: str | None, indices: Sequence[IndexView]) -> dict[str, str | bytes]:
    """Its files, by name."""
    if not BUILT.is_dir():
        raise CrawlerFactoryError("The search page's JavaScript is not built. Reinstall, with Node on PATH.")
    options = {
        "appId": app_id,
        "searchKey": search_key or KEY_PLACEHOLDER,
        "indices": [each.model_dump() for each in indices],
    }
    text = json.dumps(options | ({"standIn": url} if (url := operators_url()) else {}))
    page = _PAGE.format(options=escape(text, quote=False).replace("'", "&#39;"))
    return {"index.html": page, **{path.name: path.read_bytes() for path in sorted(BUILT.iterdir())}}
