import pytest

from tests.shop import shop


def files_with(cli, session, text):
    files = [file for file in (cli.folder / "home").rglob("*") if file.is_file() and session in str(file)]
    return [
        file
        for file in files
        if text in file.read_bytes() and {"blueprints", "findings"}.isdisjoint(file.parts)
    ]


@pytest.mark.parametrize("was_pruned_before", [False, True])
def test_pruning_leaves_no_text_outside_the_blueprint(cli, serve, was_pruned_before):
    site = serve(shop())
    old, newest = cli.discover(site), cli.discover(site)["session"]
    session = old["session"]
    for crawled, limit in ((session, []), (session, ["--limit", 100]), (newest, [])):
        cli("crawl", crawled, *limit)
        cli("search", crawled, "campfire")
    if was_pruned_before:
        cli.job(session).update(pruned=True, emptied=True)
    assert {"1", "2", "samples", "local"} <= {
        file.parent.name for file in files_with(cli, session, b"campfire")
    }
    assert cli("prune", "--older-than", 0).stdout.split()[::2] == [session]
    assert files_with(cli, session, b"campfire") == []
    assert cli.json("review", session) == old
    assert cli.json("search", newest, "campfire")
    assert [entry["did"] for entry in cli.lines("audit")] == ["deleted"]
    assert cli("prune", "--older-than", 0).stdout == ""
