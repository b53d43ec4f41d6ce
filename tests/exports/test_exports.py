"""Each format, read back by the library that its users have."""

import io
import json
import sys
import zipfile
from datetime import UTC, datetime

import httpx
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.exports.markdown import file_name
from crawler_factory.services import export_to_folder
from tests.shop import shop
from tests.sites import Reply

MARKUP = (
    '<h2 id="parts">Parts</h2><ul><li>A <a href="../shop/honeybush">tea</a>'
    " to try it with</li><li>The lid</li></ul>"
    "<table><tr><th>Part</th><th>Size</th></tr><tr><td>Spout</td><td>3 | 4</td></tr></table>"
    '<pre><code class="language-sh"># not a heading\n```\nkettle --on</code></pre>'
)


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_every_format_and_then_only_the_changes(cli, serve, tmp_path, monkeypatch):
    files = shop()
    files["/docs/schedules"] = files["/docs/schedules"].replace("</main>", f"{MARKUP}</main>")
    site = serve(
        lambda request: (text := files.get(request.path)) and Reply(text, headers={"Set-Cookie": "id=c00kie"})
    )
    session = cli.discover(site, "--header", "X-Key: s3cret-key", "--allow-ai")["session"]
    assert "crawl" in cli("export", session, "--format", "jsonl", "--to", "none", exits=1).stderr
    records = cli.lines("crawl", session)

    def export(kind, *more):
        cli("export", session, "--format", kind, "--to", folder := tmp_path / f"{kind}{len(more)}", *more)
        return folder

    exported = [record for file in export("jsonl").glob("*.jsonl") for record in lines(file)]
    assert {each["objectID"]: each["url"] for each in exported} == {
        each["objectID"]: each["url"] for each in records
    }

    table = pyarrow.parquet.read_table(export("parquet"))
    assert (table.num_rows, str(table.schema.field("price").type)) == (len(records), "double")
    dates = [date for date in table["date"].to_pylist() if date]
    assert len(dates) == 6 and all(date < datetime.now(UTC) for date in dates)

    with (export("warc") / "pages.warc.gz").open("rb") as file:
        responses = {
            each.rec_headers["WARC-Target-URI"]: (each.http_headers.to_str(), each.content_stream().read())
            for each in ArchiveIterator(file, check_digests="raise")
            if each.rec_type == "response" and each.rec_headers.protocol == "WARC/1.1"
        }
    assert len(responses) == 23
    assert responses[f"{site.origin}/about"][1] == files["/about"].encode()
    assert not any(secret in str(responses) for secret in ("c00kie", "s3cret"))

    folder = export("markdown")
    [text] = [file.read_text() for file in folder.glob("docs-schedules-*.md")]
    assert text.startswith(f'---\nurl: "{site.origin}/docs/schedules"\ntitle: "Schedules"\n')
    assert f"- A [tea]({site.origin}/shop/honeybush) to try it with\n- The lid" in text
    assert "| Spout | 3 \\| 4 |" in text
    assert "````sh\n# not a heading\n```\nkettle --on\n````" in text
    assert "Free delivery" not in text and "Kettle manual" not in text
    chunks = {chunk["url"]: chunk for chunk in lines(folder / "chunks.jsonl")}
    parts = chunks[f"{site.origin}/docs/schedules#parts"]
    assert (parts["headings"], "kettle --on" in parts["text"]) == (["Schedules", "Parts"], True)
    assert "not a near-copy" in parts["trust"]["reasons"] and "https" not in parts["trust"]["reasons"]

    files["/docs/schedules"] = shop()["/docs/schedules"]
    del files["/shop/honeybush"]
    cli("crawl", session)
    changes = export("markdown", "--since", 1)
    deleted = (changes / "_deleted.txt").read_text().split()
    assert {parts["id"], chunks[f"{site.origin}/shop/honeybush"]["id"]} < set(deleted)
    assert all(chunks[each["url"]]["id"] == each["id"] for each in lines(changes / "chunks.jsonl"))
    changes = export("jsonl", "--since", 1)
    assert {each["url_without_anchor"] for each in lines(changes / "docs.jsonl")} == {parts["url"][:-6]}
    now = {record["objectID"] for file in export("jsonl").glob("*.jsonl") for record in lines(file)}
    assert set((changes / "_deleted.txt").read_text().split()) == {each["objectID"] for each in records} - now
    assert not list(export("markdown").glob("shop-honeybush*"))
    assert "There are: 1, 2" in cli("export", session, "--to", "x", "--since", 7, exits=1).stderr

    with cli.serving() as start, httpx.Client(base_url=start(), trust_env=False) as api:
        answer = api.get(f"/api/sessions/{session}/export", params={"format": "parquet"})
    assert answer.headers.get("X-Parts") == "1", answer.text
    part = zipfile.ZipFile(io.BytesIO(answer.content)).read("records.parquet")
    assert pyarrow.parquet.read_table(io.BytesIO(part)).num_rows == len(now)

    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CrawlerFactoryError, match="needs pyarrow"):
        export_to_folder(cli.job(session), "parquet", tmp_path / "other")


def test_a_reserved_site_gives_no_markdown_and_no_file_of_ours_replaces_a_persons(cli, serve, tmp_path):
    session = cli.discover(serve(shop() | {"/ai.txt": "User-agent: *\nDisallow: /"}))["session"]
    cli("crawl", session, "--limit", 5)
    assert "reserves" in cli("export", session, "--format", "markdown", "--to", "out", exits=1).stderr
    (mine := tmp_path / "docs.jsonl").write_text("mine")
    assert "is from no export" in cli("export", session, "--to", tmp_path, exits=1).stderr
    assert mine.read_text() == "mine"
    cli("export", session, "--to", tmp_path / "out")
    (edited := tmp_path / "out/docs.jsonl").write_text("mine")
    assert "has been changed" in cli("export", session, "--to", tmp_path / "out", exits=1).stderr
    assert edited.read_text() == "mine"


@given(st.text() | st.sampled_from(["../../x", "%2e%2e%2f", "a\\..\\b", "%00", "CON", "é" * 400]))
def test_no_address_decides_where_a_file_lands(path):
    name = file_name(f"https://tea.example/{path}")
    assert name.removesuffix(".md").replace("-", "").isalnum() and len(name.encode()) < 200
