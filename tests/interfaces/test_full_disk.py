"""A write that fails leaves a person's files as they were. `benchmarks/full_disk.py` fills real disks."""

import resource
import shutil
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import pytest

from crawler_factory.core.errors import StorageError
from crawler_factory.storage import SqliteTable
from tests.shop import shop

LARGEST_FILE = 48 * 1024
"""Enough for SQLite's side files."""
LONG = "word " * 12_000


def with_little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fails_and_then_works(cli, folder, *command):
    before = files_in(cli.folder / folder)
    said = cli(*command, exits=1, preexec_fn=with_little_room).stderr
    assert said.splitlines()[-1] == f"Cannot write to {folder}: File too large."
    assert files_in(cli.folder / folder) == before
    cli(*command)
    assert files_in(cli.folder / folder) != before


def test_an_earlier_export_stays_whole(cli, serve):
    files = shop()
    session = cli.discover(serve(files))["session"]
    cli("crawl", session)
    cli("export", session, "--format", "markdown", "--to", "pages")
    cli("review", session, "export", "site")

    files["/docs/schedules"] = files["/docs/schedules"].replace("</p>", f"</p><p>{LONG}</p>", 1)
    cli("review", session, "field", "all", "shelf", "--constant", "Tea")
    cli("crawl", session, "--fresh")
    fails_and_then_works(cli, "pages", "export", session, "--format", "markdown", "--to", "pages")
    fails_and_then_works(cli, "site", "review", session, "export", "site")


def test_an_import_leaves_nothing_in_the_way_of_the_next(cli):
    (cli.folder / "old.js").write_text(
        'new Crawler({ startUrls: ["https://a.example/"], actions: [{ indexName: "a", pathsToMatch: ["**"],'
        f' recordExtractor: () => [{{ text: "{LONG}" }}] }}] }})'
    )
    fails_and_then_works(cli, "old", "import", "old.js", "--to", "old")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has it.")
def test_a_few_lines_that_cannot_be_printed_are_an_error_too(cli):
    cli.env["PYTHONUNBUFFERED"] = ""
    with Path("/dev/full").open("w") as full:
        said = cli("sessions", "--json", stdout=full, exits=1).stderr
    assert said == "Cannot go on: No space left on device. Progress is saved.\n"


@pytest.mark.parametrize(("free", "cause"), [(0, "No space left on device"), (2**30, "unable to open")])
def test_sqlites_vague_error_names_a_disk_that_is_full(free, cause, tmp_path, monkeypatch):
    (tmp_path / "state.sqlite").mkdir()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    with pytest.raises(StorageError, match=cause) as raised:
        SqliteTable(tmp_path / "state.sqlite").get("a", "b")
    assert isinstance(raised.value.__cause__, sqlite3.OperationalError)
