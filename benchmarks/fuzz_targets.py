"""What must hold for any input to the readers and writers of files. Each has inputs to start from.

`benchmarks.fuzz` runs them under a fuzzer, and `tests/test_any_input.py` on seeded changes to those inputs.
"""

import io
import json
import sqlite3
import tempfile
import tomllib
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

from crawler_factory.check.queries import read_queries
from crawler_factory.content import Page
from crawler_factory.core.errors import ExtractorError, UsageError
from crawler_factory.exports.markdown import pieces_of
from crawler_factory.exports.markdown_text import sections_of
from crawler_factory.exports.warc import write_response
from crawler_factory.extract import Plan
from crawler_factory.fetching import Visit, WebPage
from crawler_factory.importing.folder import files_of_crawler, read_crawler
from crawler_factory.review.site_file import SITE_FILE, CategoryTable, SiteFile, as_toml
from crawler_factory.review.site_file_reading import read_site_file
from crawler_factory.sandbox.document_worker import as_xhtml
from crawler_factory.search.engine import Engine, Query
from crawler_factory.search.filters import Filters
from crawler_factory.search.hits import hit_of
from crawler_factory.search.tables import Definition, write_indices
from crawler_factory.search.words import words_of
from tests.documents import docx, pdf

ORIGIN = "https://a.example"
WORDS = ("null", "NaN", "1e999", "[]", "{}", "true", "[[", "&#xe000;", "<h2>", "<table>", "<pre>", "NEAR")
SITE_TOML = """# Ours.
format = 1
site = "https://a.example/"
leave_out = ["/blog/tag"]
algolia.plan = "grow"

[categories.product]
name = "Teas"  # As the menu has it.
synonyms = [["chai", "tea"]]
fields.garden = { selector = ".garden" }

[[moves]]
kind = "split"

[categories.docs]
selected = false

[categories.product.fields.shelf]
constant = 'Tea'
"""
DOCSEARCH = {
    "index_name": "a",
    "start_urls": [
        {"url": f"{ORIGIN}/(?P<v>.*?)/", "variables": {"v": ["1"]}, "selectors_key": "b", "tags": ["t"]},
        {"url": f"{ORIGIN}/", "page_rank": 2, "extra_attributes": {"x": ["y"]}},
    ],
    "stop_urls": ["/old/.*", r"\d[a-c]$", "(?<!a)b"],
    "selectors": {
        "default": {"lvl0": {"selector": "//*[@a='b']/preceding::h3[1]", "type": "xpath"}, "text": "p"},
        "b": {"lvl1": "h1", "lang": {"selector": "/html/@lang", "type": "xpath", "default_value": "en"}},
    },
    "custom_settings": {"distinct": False},
    "js_render": True,
    "js_wait": 2,
}
CRAWLER = {
    "apiKey": "0123456789abcdef",
    "indexPrefix": "p_",
    "startUrls": [f"{ORIGIN}/"],
    "requestOptions": {"timeout": 5},
    "actions": [
        {
            "indexName": "a",
            "pathsToMatch": ["**"],
            "recordExtractor": {"__type": "function", "source": "() => []"},
        }
    ],
    "initialIndexSettings": {"a": {"distinct": True}},
}
EDITOR_FILE = """new Crawler({ apiKey: "0123456789abcdef", startUrls: ["https://a.example/"], schedule: /a/,
  actions: [{ indexName: "a", pathsToMatch: ["**"], async recordExtractor({ $ }) {
    return [{ text: `${$("p").text()}
      and more` }]; // The end.
  } }] });"""


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _saved_as(name: str, data: bytes) -> Path:
    (path := Path(_scratch().name, name)).write_bytes(data)
    return path


def site_file(data: bytes) -> None:
    """A file that is read can be changed and saved, and then says just what was decided."""
    try:
        file = read_site_file(_saved_as(SITE_FILE, data).parent)
    except UsageError:
        return
    decided = file.values.model_copy(deep=True)
    decided.leave_out, decided.moves = ["/new"], decided.moves * 2
    for table in decided.categories.values():
        table.root, table.name, table.fields = "main", None, dict(list(table.fields.items())[1:])
    decided.categories["new"] = CategoryTable(name="New")
    assert SiteFile.model_validate(tomllib.loads(as_toml(decided, file.text))) == decided


def crawler(data: bytes) -> None:
    """What is imported gives a folder that can be read, and a crawler that can be sent."""
    try:
        imported = read_crawler(data.decode(errors="replace"), "c")
    except UsageError:
        return
    files = {name: text.encode(errors="replace") for name, text in files_of_crawler(imported).items()}
    assert read_site_file(_saved_as(SITE_FILE, files[SITE_FILE]).parent).values.imported
    wanted = imported.wanted_in("APP")
    assert wanted.name and all(isinstance(each, dict) for each in wanted.indices.values())
    json.dumps(wanted.config, allow_nan=False)


def editor_file(data: bytes) -> None:
    """Written again, a config means the same."""
    with suppress(UsageError):
        first = read_crawler(data.decode(errors="replace"), "c")
        assert read_crawler(files_of_crawler(first)["crawler.js"], "c").config == first.config


def queries(data: bytes) -> None:
    with suppress(UsageError):
        for known in read_queries(_saved_as("queries.csv", data), f"{ORIGIN}/"):
            assert words_of(known.query) and known.url.startswith("http")


def search(data: bytes) -> None:
    """The lines are a query, a filter and synonyms. A title is always found by its own words."""
    text, typed, *same = f"{data.decode(errors='surrogateescape')}\n".split("\n")
    settings = {
        "searchableAttributes": ["title", "content"],
        "attributesForFaceting": ["brand"],
        "ignorePlurals": True,
        "removeWordsIfNoResults": "allOptional",
    }
    records = [{"title": text}, {"title": "Green tea", "content": "Pots of it", "brand": "Acme", "price": 3}]
    db = sqlite3.connect(":memory:")
    write_indices(db, {"a": Definition(settings, [same])}, (("a", each) for each in records))
    found = Engine(db).search(Query(text))
    assert text in [hit_of(each.record, "a", each.terms).title for each in found]
    with suppress(UsageError):
        Engine(db).search(Query(text, filters=Filters([typed])))
    db.close()


def markdown(data: bytes) -> None:
    """No mark of ours is left in the text, and cutting it into chunks loses nothing."""
    page = Page(f"{ORIGIN}/a", b"<meta charset=utf-8><main>" + data)
    with suppress(ExtractorError, RecursionError, ValueError):  # The export then takes the records' text.
        for section in sections_of(page, Plan(layout="page", fields={}, roots=["main"], drop=[]), "Title"):
            assert "\ue000" not in section.text
            assert (
                "".join("".join(pieces_of(section.text * 40)).split()) == "".join(section.text.split()) * 40
            )


def warc(data: bytes) -> None:
    """The first line is a header. Whatever it holds, a reader gets one record with the same body."""
    value, _, body = data.partition(b"\n")
    headers = {"link": value.decode(errors="replace").replace(",", "\n")}
    seen = Visit(WebPage(asked=ORIGIN, url=f"{ORIGIN}/a", status=200), None, headers, body)
    write_response(WARCWriter(file := io.BytesIO(), gzip=True, warc_version="1.1"), seen, datetime.now(UTC))
    records = ArchiveIterator(io.BytesIO(file.getvalue()), check_digests="raise")
    assert [record.content_stream().read() for record in records] == [body]


def document(data: bytes) -> None:
    """It is read in a child process, whose every failure is a gap. So only a hang or markup is a fault."""
    xhtml = ""
    with suppress(Exception):
        xhtml = as_xhtml(data)
    assert "<script" not in xhtml


TARGETS = {
    target.check.__name__: target
    for target in (
        Target(site_file, [SITE_TOML.encode()]),
        Target(crawler, [json.dumps(DOCSEARCH).encode(), json.dumps(CRAWLER).encode()]),
        Target(editor_file, [EDITOR_FILE.encode()]),
        Target(queries, [b'id;query;url\r\n1;"a\nb";/a\n', b"# Mine\ntea, green,https://a.example/b\n/c\td"]),
        Target(search, [b"green teas\nprice<=20.5\ngreen tea\nsencha", "Thé 緑茶 c++\nbrand:Acme".encode()]),
        Target(
            markdown,
            [
                b"<h2 id=a>A</h2><p>One. Two<ul><li><h3>B</h3><a href=/b>b</a></ul>"
                b"<pre class=lang-sh>```\n\nx</pre>",
                b"<ol start=2><li>a</ol><table><tr><th colspan=2>A<tr><td><h2>b</h2>|</table>"
                b"<b><h4>C</h4></b>",
            ],
        ),
        Target(warc, [b"<a>; rel=next,<b>\n<p>Text\r\n\r\nWARC/1.1\r\n"]),
        Target(document, [pdf("Some words of text", title="A"), docx("A", "&lt;script&gt;", title="B")]),
    )
}
