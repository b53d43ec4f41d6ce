"""One suite for both sets of adapters."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler_factory.core.errors import StorageError
from crawler_factory.core.session import Session, SessionRef
from crawler_factory.core.settings import Settings
from crawler_factory.runtime.local.ports import local_ports
from crawler_factory.storage.sqlite import SqliteTable
from crawler_factory.storage.store import SessionStore
from tests.aws import aws_account


@pytest.fixture(params=["local", "aws"])
def ports(request, tmp_path):
    if request.param == "local":
        yield local_ports(Settings(home=tmp_path))
    else:
        with aws_account() as ports:
            yield ports


def test_a_write_needs_the_version_that_it_replaces(ports):
    table = ports.table
    assert table.get("p", "k") is None
    assert not table.put("p", "k", "early", replaces=1)
    assert table.put("p", "k", "one", replaces=0)
    assert not table.put("p", "k", "again", replaces=0)
    assert table.put("p", "k", "two", replaces=1)
    assert not table.put("p", "k", "stale", replaces=1)
    assert table.get("p", "k") == ("k", "two", 2)


def test_add_keeps_what_was_there_and_scan_is_ordered(ports, monkeypatch):
    monkeypatch.setattr("crawler_factory.storage.sqlite.PAGE_ROWS", 2)
    assert ports.table.add("p", {"b-2": "x", "a": "x"}) == {}
    assert ports.table.add("p", {"b-2": "y", "b-1": "y", "b-10": "y"}) == {"b-2": "x"}
    ports.table.add("other", {"b-3": "z"})
    assert [row[:2] for row in ports.table.scan("p", "b-")] == [("b-1", "y"), ("b-10", "y"), ("b-2", "x")]
    assert len(list(ports.table.scan("p"))) == 4
    assert [row.key for row in ports.table.scan("p", start="b-10")] == ["b-10", "b-2"]


def test_blobs_are_read_whole_or_by_range(ports):
    blobs = ports.blobs
    blobs.put("t/a", b"0123456789")
    blobs.put("t/deeper/b", b"")
    ranges = [blobs.get("t/a", *span) for span in [(), (3,), (3, 5), (0, 1), (4, 4), (10,)]]
    assert ranges == [b"0123456789", b"3456789", b"34", b"0", b"", b""]
    assert (blobs.get("t/missing"), blobs.keys("t"), blobs.keys("none")) == (None, ["a"], [])


def test_no_change_is_lost_between_writers_or_seen_by_another_tenant(ports):
    ours, theirs = (
        SessionStore(ports.table, ports.blobs, SessionRef(tenant=name, session="s")) for name in "ab"
    )
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ours.count("n", 1), range(40)))
    assert (ours.count("n"), theirs.count("n")) == (40, 0)


def test_state_from_a_newer_version_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "state").execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="newer Crawler Factory"):
        SqliteTable(tmp_path / "state").get("p", "k")


@pytest.mark.parametrize(("stored", "why"), [('{"format": 99, "more": 1}', "upgrade"), ('{"form', "damaged")])
def test_a_record_that_cannot_be_read_is_named_with_the_cause(ports, stored, why):
    store = SessionStore(ports.table, ports.blobs, SessionRef(tenant="t", session="s"))
    ports.table.add("t/sessions", {"s": stored})
    store.write("a.json", stored.encode())
    for read in (store.session, lambda: store.load("a", Session)):
        with pytest.raises(StorageError, match=f"t/sessions.*{why}"):
            read()
