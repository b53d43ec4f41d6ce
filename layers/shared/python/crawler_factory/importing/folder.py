"""Reads a crawler from a file or from Algolia, and keeps it as a folder."""

import json
import re
from pathlib import Path

from crawler_factory.algolia import APP_ID_PLACEHOLDER, Account, CrawlerApi, editor_source
from crawler_factory.core.errors import NotFoundError, UsageError
from crawler_factory.core.user_files import read_text
from crawler_factory.importing.docsearch import from_docsearch
from crawler_factory.importing.editor_file import config_in
from crawler_factory.importing.imported import CRAWLER_FILE, Imported, must_be_plain
from crawler_factory.review import SITE_FILE, ImportedTable, SiteFile, as_toml

LARGEST = 5 * 2**20
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
"""A comment in TOML may have none."""


def read_crawler_file(path: Path, name: str | None = None) -> Imported:
    return read_crawler(read_text(path, LARGEST), str(path), name)


def read_crawler(text: str, source: str, name: str | None = None) -> Imported:
    """A `new Crawler({...})`, the same as JSON, or a DocSearch config."""
    if text.lstrip().startswith("```"):
        raise UsageError(f"{source} starts with the fence of a block of code. Remove the lines with ```.")
    is_named_json = source.lower().endswith(".json") and "new Crawler" not in text
    if not (text.lstrip().startswith("{") or is_named_json):
        config, odd = config_in(text, source)
        return Imported.of(
            config,
            source,
            name,
            [f"`{key}` has a regular expression, which the Crawler's API cannot take." for key in odd],
        )
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{source} is not JSON: {error}.") from None
    if not isinstance(given, dict):
        raise UsageError(f"{source} must hold one config, in braces.")
    must_be_plain(given, source)
    return Imported.of(given, source, name) if "actions" in given else from_docsearch(given, source)


def read_live_crawler(account: Account, name: str) -> Imported:
    with CrawlerApi(account) as api:
        if not (found := api.crawlers(name)):
            raise NotFoundError(
                f"There is no file {name[:80]!r}, and no crawler of that name in {account.app_id}."
            )
        if len(found) > 1:
            raise UsageError(
                f"Several crawlers are named {name}. Rename all but one, or save its config as a file."
            )
        return Imported.of(api.get(found[0]["id"], with_config=True)["config"], f"the crawler {name}", name)


def files_of_crawler(imported: Imported) -> dict[str, str]:
    file = SiteFile(site=next(iter(imported.origins), ""), imported=ImportedTable(name=imported.name))
    heading = (
        f"# An imported crawler. Its config is {CRAWLER_FILE}. `crawler-factory "
        f"apply` on this folder sends it.\n"
    )
    notes = "".join(f"# Not carried over: {_CONTROL.sub(' ', note)}\n" for note in imported.not_carried)
    config = editor_source({"appId": APP_ID_PLACEHOLDER} | imported.config)
    return {SITE_FILE: as_toml(file, heading + notes), CRAWLER_FILE: config}
