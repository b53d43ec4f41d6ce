"""What release f7c4a29 stored opens whole, and can go on being edited, repaired and built."""

import json

import pytest

from crawler_factory.blueprint.stored import blueprint_numbered, latest_blueprint
from crawler_factory.extract.index import attribute_in
from crawler_factory.storage.versions import version_rows
from tests.releases.pinned import ORIGIN, pinned

HAND_EDIT = "// Edited by hand: keep this line."


@pytest.fixture
def release(cli):
    with pinned(cli.folder) as release:
        cli.env |= release.env
        yield release


def holds(now, then):
    """Whether all that the release printed is still printed. Generated code may have changed."""
    if isinstance(then, dict):
        generated = {"extractor"} if then.get("is_edited") is False else set()
        if then.get("__type") == "function" and HAND_EDIT not in then["source"]:
            generated = {"source"}
        if "searchableAttributes" in then:  # An index may rank otherwise, but must search all that it did.
            then, now = (set(map(attribute_in, each["searchableAttributes"])) for each in (then, now))
            return then <= now
        for key in then.keys() - generated:
            assert holds(now[key], then[key]), key
        return True
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def edited_by_hand(summary):
    groups = [group for category in summary["categories"] for group in category["groups"]]
    return [group["id"] for group in groups if group["is_edited"]]


def decided(summary):
    """What the person chose, by category."""
    labels = ("key", "content_type", "index_name", "selected", "decided")
    return {
        category["name"]: (
            [category[label] for label in labels],
            {name for group in category["groups"] for name in group["fields_off"]},
            {field["name"] for group in category["groups"] for field in group["fields"]} & {"button"},
        )
        for category in summary["categories"]
    }


def test_all_that_was_stored_opens_whole(cli, release):
    printed, main = release.printed, release.sessions["main"]
    for name in ("main", "resumable"):
        session = release.sessions[name]
        assert holds(cli.json("review", session), printed[name]["review"])
        assert holds(cli.lines("urls", session), printed[name]["urls"])
        assert holds(cli.json("build", session, "--dry-run"), printed[name]["dry_run"])
        history = cli("review", session, "history").stdout
        assert [line[24:] for line in history.splitlines()] == [
            line[24:] for line in printed[name]["history"].splitlines()
        ]
    assert holds(cli.json("search", main, "campfire"), printed["main"]["search"])
    assert holds(cli.json("sessions"), printed["sessions"])
    assert holds(cli.json("crawlers", "list"), printed["crawlers"])
    assert holds(cli.lines("audit"), printed["audit"])
    assert holds(cli.lines("webhook", "log"), printed["webhook_log"])
    assert cli.json("report", main)["session"] == main
    store = cli.job(main).store
    for row in version_rows(store).all():
        assert blueprint_numbered(store, row.version).version == row.version


def test_an_edit_changes_nothing_else_and_a_build_updates_the_same_crawlers(cli, release):
    main = release.sessions["main"]
    before = latest_blueprint(cli.job(main).store)
    summary = cli.json("review", main, "rename", "Teas", "Leaf teas")
    after = latest_blueprint(cli.job(main).store)
    before.category("Teas").name = "Leaf teas"
    assert (after.categories, after.routes, after.gaps) == (before.categories, before.routes, before.gaps)
    assert (after.choice, edited_by_hand(summary)) == (before.choice, ["article-1.archive"])

    cli("review", main, "field", "Leaf teas", "button", "--off")
    cli("review", main, "field", "Docs", "topic", "--selector", "h1")
    ids = set(release.algolia.crawlers.by_id)
    built = {crawler["key"]: crawler for crawler in cli.json("build", main, "--yes")["crawlers"]}
    assert {crawler["id"] for crawler in built.values()} == ids == set(release.algolia.crawlers.by_id)
    assert HAND_EDIT in str(built["archive"]["config"])
    assert "&lt;" in str(built["docs"]["config"]), "a stored extractor gets today's fixes"
    assert {record["url"] for record in cli.lines("crawl", main, "--rate", 1000)} >= {
        record["url"] for record in release.printed["main"]["crawl"]
    }


def test_its_proposed_repair_is_approved_and_both_are_rolled_back(cli, release):
    main, printed = release.sessions["main"], release.printed
    cli("rediscover", main, "--approve")
    cli("review", main, "rename", "Journal", "Diary")
    assert any("/stories/" in row["url"] and row["category"] for row in cli.lines("urls", main))
    cli("review", main, "rename", "Diary", "Journal")
    for stage in ("main", "before_repair"):
        cli("rediscover", main, "--rollback")
        assert cli.lines("urls", main) == printed[stage]["urls"]
        summary = cli.json("review", main)
        assert decided(summary) == decided(printed[stage]["review"])
        assert edited_by_hand(summary) == ["article-1.archive"]


def test_a_new_repair_keeps_its_edits(cli, release):
    main = release.sessions["main"]
    assert any(line.startswith("+ ") for line in cli.json("rediscover", main, "--rate", 1000)["repair"])
    cli("rediscover", main, "--approve")
    summary = cli.json("review", main)
    assert decided(summary) == decided(release.printed["main"]["review"])
    assert edited_by_hand(summary) == ["article-1.archive"]


def test_its_unfinished_walk_is_resumed_with_its_edits(cli, release):
    release.shop.files = release.stages["first"]
    summary = cli.json("resume", release.sessions["resumable"])
    assert summary["version"] == release.printed["resumable"]["review"]["version"] + 1
    for name, choices in decided(release.printed["resumable"]["review"]).items():
        assert decided(summary)[name] == choices


def test_its_export_imports_into_its_own_session_and_a_new_one(cli, release):
    main, expected = release.sessions["main"], decided(release.printed["main"]["review"])
    fresh = cli.json("discover", ORIGIN, "--rate", 1000)["session"]
    for session in (fresh, main):
        summary = cli.json("review", session, "import", "export")
        assert (decided(summary), edited_by_hand(summary)) == (expected, ["article-1.archive"])
    assert json.loads((cli.folder / "export/blueprint.json").read_text())["format"] == 2
