"""Whether Algolia is behind a blueprint, and the crawlers that a blueprint no longer has."""

import os
import pty
from itertools import count

import pytest

from crawler_factory.algolia.ledger import Ledger
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.standing import recorded_standing, standing_of
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import NameIndex, Rename, SetField
from crawler_factory.testing.stand_in.server import Fault
from tests.built_shop import ARTICLES, PRODUCTS, RECIPES, built_shop
from tests.releases.pinned import pinned

BEHIND = "Algolia is behind"


@pytest.fixture
def built(cli, monkeypatch):
    monkeypatch.setattr("crawler_factory.algolia.calls.FIRST_PAUSE_SECONDS", 0.001)
    with built_shop(cli) as built:
        yield built


def outdated(job):
    return {crawler.name: crawler.action for crawler in recorded_standing(job).outdated}


def test_only_an_edit_that_changes_a_config_puts_algolia_behind(built):
    built.algolia.calls.clear()
    built.crawlers[PRODUCTS].config["rateLimit"] = 50  # As if in Algolia's editor.
    apply(built.job, Rename(category="Products", name="Teas"), None)
    assert not standing_of(built.job).behind
    apply(built.job, SetField(category="Teas", name="sku", on=False), None)
    assert (standing_of(built.job).behind, outdated(built.job)) == (True, {PRODUCTS: "update"})
    assert built.algolia.calls == []
    built.build()
    assert not standing_of(built.job).behind


def test_it_can_be_told_while_the_walk_is_being_taken_further(built, cli):
    apply(built.job, SetField(category="Products", name="sku", on=False), None)
    built.job.reopen("sitemaps")
    assert cli.json("review", built.session)["algolia"]["behind"]


def test_a_build_that_dies_at_any_point_leaves_algolia_behind(built, monkeypatch):
    steps_left = -1

    def dying(step):
        def step_or_die(*args):
            nonlocal steps_left
            steps_left -= 1
            if steps_left == -1:
                raise KeyboardInterrupt
            return step(*args)

        return step_or_die

    monkeypatch.setattr(Ledger, "save", dying(Ledger.save))
    monkeypatch.setattr(SearchApi, "key", dying(SearchApi.key))
    built.algolia.indices.allowance = 50
    for point in count():
        apply(built.job, NameIndex(category="Products", name=f"teas_{point}"), None)
        steps_left = point
        try:
            built.build(plan="grow")
        except KeyboardInterrupt:
            assert recorded_standing(built.job).behind
            built.build()
            assert not recorded_standing(built.job).behind
        else:
            break
    assert point > 5


def test_a_session_is_not_behind_once_another_has_built_its_site(built, cli):
    newer = cli.discover(built.site)["session"]
    apply(built.job, SetField(category="Products", name="sku", on=False), None)

    def behind():
        return {row["session"]: row["algolia_behind"] for row in cli.json("sessions")}

    assert behind() == {newer: False, built.session: True}
    cli("build", newer, "--yes")
    assert behind() == {newer: False, built.session: False}


def test_a_failed_patch_is_shown_until_a_build_mends_it(built, cli):
    built.add_recipes()
    cli("rediscover", built.session)
    built.algolia.faults = [Fault("GET /api/1/domains", 400)]
    assert BEHIND in cli("rediscover", built.session, "--approve", exits=1).stderr

    standing = cli.json("review", built.session)["algolia"]
    assert (standing["behind"], outdated(built.job)[RECIPES]) == (True, "create")
    assert "answered 400" in standing["problem"]
    commands = [("review", built.session), ("sessions",), ("rediscover", built.session)]
    assert all(BEHIND in cli(*command).stderr for command in commands)
    cli("build", built.session, "--yes")
    assert not any(BEHIND in cli(*command).stderr for command in commands[:2])


def test_a_rollback_names_the_crawler_that_it_leaves_until_that_is_paused(built, cli):
    built.add_recipes()
    cli("rediscover", built.session)
    assert cli.json("rediscover", built.session, "--approve")["algolia"]["left_over"] == []
    run = cli("rediscover", built.session, "--rollback", "--json")
    assert f"crawler-factory crawlers pause {RECIPES}" in run.stderr
    assert f"crawler-factory crawlers delete {RECIPES}" in run.stderr
    assert built.crawlers[RECIPES].state["running"]

    def left_over():
        standing = cli.json("review", built.session)["algolia"]
        assert not standing["behind"]
        return [(each["name"], each["state"]) for each in standing["left_over"]]

    assert left_over() == [(RECIPES, "idle")]
    built.algolia.faults = [Fault("GET /api/1/crawlers", 401)]
    assert left_over() == [(RECIPES, "unknown")]
    cli("crawlers", "pause", RECIPES)
    assert left_over() == []


@pytest.mark.parametrize(
    ("typed", "running"), [("what\npause\n", False), (f"delete\n{RECIPES}\n", None), ("delete\nno\n", True)]
)
def test_at_a_terminal_a_rollback_asks_about_the_crawler_that_it_leaves(built, cli, typed, running):
    built.add_recipes()
    cli("rediscover", built.session)
    cli("rediscover", built.session, "--approve")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    cli("rediscover", built.session, "--rollback", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    states = {name: crawler.state["running"] for name, crawler in built.crawlers.items()}
    assert (states.pop(RECIPES, None), states) == (running, {PRODUCTS: True, ARTICLES: True})


def test_after_an_upgrade_algolia_is_behind_exactly_where_the_configs_differ(cli):
    with pinned(cli.folder) as release:
        cli.env |= release.env
        session = release.sessions["main"]
        before = {each["name"]: each["config"] for each in release.printed["main"]["dry_run"]}
        now = {each["name"]: each["config"] for each in cli.json("build", session, "--dry-run")}
        standing = cli.json("review", session)["algolia"]
        assert standing["app_id"] == "STANDIN"
        assert {each["name"] for each in standing["outdated"]} == {
            name for name in now if now[name] != before[name]
        }
        cli("build", session, "--yes")
        assert not cli.json("review", session)["algolia"]["behind"]
