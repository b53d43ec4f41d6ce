"""What a push must not publish, and what it must not take away."""

import pytest

from crawler_factory.algolia import BuildOptions, build, delete_left_over, recorded_standing
from crawler_factory.algolia.push_checks import check_loss
from crawler_factory.algolia.push_comparing import Work
from crawler_factory.algolia.push_result import IndexChange
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import Select
from tests.accounts import stand_in_for, writes_to
from tests.built_shop import PRODUCTS
from tests.shop import shop
from tests.sites import Reply


def discovered(cli, site, *options, selected):
    """Each index makes a push slower, so only some categories are left selected."""
    session = cli.discover(site, *options)["session"]
    with cli.job(session) as job:
        for category in {"Products", "Blog", "Docs", "Pages", "Legal"} - selected:
            apply(job, Select(category=category, selected=False), None)
    return session


@pytest.mark.parametrize(
    ("pages", "removed", "blocks"),
    [(2, 1, False), (20, 15, False), (20, 16, True), (21, 6, False), (21, 7, True)],
)
def test_a_small_index_may_lose_a_greater_share(pages, removed, blocks):
    change = IndexChange(index="legal", category="Legal", removed=removed, unchanged=pages - removed)
    assert [each.kind for each in check_loss([Work(change, pages)])] == ["loss"] * blocks


def test_a_category_that_is_not_ready_blocks_a_push(cli, serve):
    site = serve(shop())
    session = discovered(cli, site, selected={"Legal"})
    (cli.folder / "bare.js").write_text("({ url }) => [{ url: url.href }]")
    cli("review", session, "extractor", "Legal", "--from", "bare.js")
    with stand_in_for(cli, site.origin, keys=2) as algolia:
        assert "Blocker: Legal: Not ready" in cli("push", session, "--yes", exits=1).stderr
        assert writes_to(algolia) == []


def test_a_site_behind_a_password_is_published_only_if_that_is_asked_for(cli, serve):
    files = shop()
    site = serve(lambda asked: files.get(asked.path) if asked.headers["Authorization"] else Reply(status=401))
    session = discovered(cli, site, "--basic-auth", "ann:hunter2", selected={"Products"})
    with stand_in_for(cli, site.origin, keys=2) as algolia:
        assert "--publish-private" in cli("push", session, "--yes", exits=1).stderr
        assert writes_to(algolia) == []
        cli("push", session, "--yes", "--publish-private")
        assert len(algolia.indices.by_name[PRODUCTS].records) == 8


def test_a_push_from_a_fresh_home_keeps_the_records_of_lost_pages_but_not_of_gone_ones(cli, serve):
    files = shop()
    site = serve(files)
    session = discovered(cli, site, selected={"Products", "Docs"})
    cli("review", session, "export", "site")
    with stand_in_for(cli, site.origin, keys=2) as algolia:

        def at_algolia():
            indices = algolia.indices.by_name.values()
            return {record["url"] for index in indices for record in index.records.values()}

        cli("push", session, "--yes")
        before = at_algolia()
        files["/shop/honeybush"] = files["/docs/schedules"] = Reply(status=503)
        del files["/shop/silver-needle"]
        fresh = cli.elsewhere("ci")
        fresh.env["CRAWLER_FACTORY_ALLOW_NETWORKS"] = "127.0.0.1/32"
        changes = fresh.json("push", "./site", "--yes", "--rate", 1000, exits=Exit.INCOMPLETE)["changes"]
        assert before - at_algolia() == {f"{site.origin}/shop/silver-needle"}
        [products] = [each for each in changes if each["index"] == PRODUCTS]
        assert (products["kept"], products["removed"]) == (1, 1)


def test_an_excluded_index_leaves_the_search_key_and_is_reported_until_it_is_deleted(cli, serve):
    site = serve(shop())
    session, legal = discovered(cli, site, selected={"Products", "Legal"}), "127_0_0_1_legal"
    with stand_in_for(cli, site.origin) as algolia, cli.job(session) as job:
        key, indices = cli.json("push", session, "--yes")["search_key"], algolia.indices
        assert indices.allows(key, "search", legal)
        apply(job, Select(category="Legal", selected=False), None)
        assert f"delete-index {session} {legal}" in cli("review", session).stderr
        assert f"index {legal} is no longer" in cli("push", session, "--yes").stderr
        assert [indices.allows(key, "search", name) for name in (legal, PRODUCTS)] == [False, True]
        built = build(job, algolia.account, BuildOptions(plan="grow"))
        assert "left_over_index" in [each.kind for each in built.findings]
        assert not indices.allows(key, "search", legal)

        indices.open("theirs")
        for index, typed, reason in (
            (legal, "yes", "To confirm"),
            (PRODUCTS, PRODUCTS, "still has"),
            ("theirs", "theirs", "No index"),
        ):
            with pytest.raises(CrawlerFactoryError, match=reason):
                delete_left_over(job, algolia.account, index, typed)
        before = set(indices.by_name)
        cli("crawlers", "delete-index", session, legal, "--confirm", legal)
        assert before - set(indices.by_name) == {legal}
        assert recorded_standing(job).left_over_indices == []
