"""A second command runs at the worst moment of the first. `benchmarks/two_at_once.py` lets them race."""

import pytest

from crawler_factory.check import pages
from crawler_factory.core import drafts
from crawler_factory.core.errors import ConflictError
from crawler_factory.exports import Folder
from crawler_factory.exports.source import ExportedPage
from crawler_factory.pipeline import CRAWL
from crawler_factory.review import EDIT
from crawler_factory.search import crawled, search
from crawler_factory.services import (
    blueprints,
    checking,
    export_to_folder,
    open_folder,
    retention,
    write_back,
)
from tests.shop import shop


@pytest.fixture
def job(cli, serve):
    session = cli.discover(serve(shop()))["session"]
    cli("crawl", session)
    return cli.job(session)


def before_first_call(monkeypatch, owner, name, interruption):
    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, plain)
        interruption()
        return plain(*arguments)

    plain = getattr(owner, name)
    monkeypatch.setattr(owner, name, interrupted)


def test_an_export_whose_crawl_is_removed_under_it_is_refused(cli, job, monkeypatch):
    export_to_folder(job, "markdown", folder := cli.folder / "out")
    whole = {path: path.read_bytes() for path in folder.iterdir()}
    for cause, removal in {
        "A later crawl": lambda: cli("crawl", job.session.id),
        "pruned": lambda: retention.prune(cli.job(job.session.id)),
    }.items():
        before_first_call(monkeypatch, ExportedPage, "saved", removal)
        with pytest.raises(ConflictError, match=cause):
            export_to_folder(job, "markdown", folder)
        assert {path: path.read_bytes() for path in folder.iterdir()} == whole


def test_a_search_whose_crawl_is_removed_under_it_reads_the_new_one(cli, job, monkeypatch):
    before_first_call(monkeypatch, crawled, "good_pages_in", lambda: cli("crawl", job.session.id))
    assert search(job, "silver needle", cli.folder / "cache")[0].title == "Silver Needle"


def test_a_check_whose_crawl_is_removed_under_it_is_refused(cli, job, monkeypatch):
    before_first_call(monkeypatch, pages, "notes_in", lambda: cli("crawl", job.session.id))
    with pytest.raises(ConflictError, match="A later crawl"):
        checking.check_crawl(job, cli.folder / "cache")


def test_a_session_is_not_pruned_while_it_is_crawled(cli, job):
    cli("discover", job.session.url, "--rate", 1000)
    with CRAWL.lock(job).held():
        assert cli("prune", "--older-than", 0).stdout == ""
        retention.prune(job)
        assert not job.store.session().pruned
    assert cli("prune", "--older-than", 0).stdout.startswith(job.session.id)


def test_a_second_export_to_a_folder_is_refused_and_spoils_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "PATIENCE_SECONDS", 0)
    with Folder(tmp_path, "jsonl").writing() as first, first.open("a.jsonl") as file:
        file.write(b"{}\n")
        with pytest.raises(ConflictError, match="Another command"), Folder(tmp_path, "jsonl").writing():
            pass
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.jsonl": "{}\n",
        ".crawler-factory-jsonl": "a.jsonl ca3d163bab055381 \n",
    }


def test_saving_to_a_folder_never_undoes_a_change_or_loses_its_own(cli, job):
    def renamed(old, new):
        opened = open_folder(job.ports, "local", folder)
        blueprints.edit(opened, EDIT.validate_python({"kind": "rename", "category": old, "name": new}), None)
        return opened

    cli("review", job.session.id, "export", folder := cli.folder / "site")
    file = folder / "site.toml"

    first = renamed("Products", "Teas")
    file.write_text(by_hand := file.read_text().replace('"Blog"', '"Journal"'))
    with pytest.raises(ConflictError, match="was not saved"):
        write_back(first, folder)
    assert file.read_text() == by_hand

    first = renamed("Products", "Teas")
    open_folder(job.ports, "local", folder)  # The files decide, so this takes the edit back.
    with pytest.raises(ConflictError, match="was not saved"):
        write_back(first, folder)

    write_back(renamed("Products", "Teas"), folder)
    assert 'name = "Teas"' in file.read_text() and 'name = "Journal"' in file.read_text()
