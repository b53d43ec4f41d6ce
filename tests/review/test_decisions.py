"""A person's work outlasts imports, further walks, repairs, rollbacks and kills."""

import json
import re

import pytest

from crawler_factory.blueprint import stored as blueprints
from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.core.errors import UsageError
from crawler_factory.review import discovered
from crawler_factory.runtime.local.runner import Unattended, run
from crawler_factory.services.drift import approving
from tests.review.test_review import Reviewing, records_of
from tests.shop import shop
from tests.sites import index, urlset

CODE = "({ url, $ }) => [{ url: url.href, title: $('h1').text(), content: 'Mine' }]"


@pytest.fixture
def edit(cli, serve):
    return Reviewing(cli, serve(shop()))


@pytest.fixture
def half_walked(cli, serve):
    """A shop of which only the products are seen, until `site.files["/later.xml"]` is set."""
    files = {path: re.sub(r' href="[^"]*"', "", text) for path, text in shop().items()}
    site = serve(files | {"/sitemap.xml": index("/product-sitemap.xml", "/later.xml"), "/": None})
    reviewing = Reviewing(cli, site, exits=3)
    assert counts(latest_blueprint(reviewing.job.store)) == {"Products": 8}
    return reviewing


def counts(blueprint):
    return {category.name: category.url_count for category in blueprint.categories if category.selected}


def redesign(files, price):
    for path in [path for path in files if path.startswith("/shop/")]:
        bare = re.sub(r"<script.*?</script>", "", files[path])
        files[path] = re.sub(r'<p class="price">(.*?)</p>', price, bare)


def test_an_import_hides_nothing_that_is_found_later(cli, half_walked):
    session, main = half_walked.session, cli.folder / "out/blueprint.json"
    cli("review", session, "export", "out")
    main.write_text(main.read_text().replace('"name": "Products"', '"name": "Teas"'))
    cli("review", session, "import", "out")
    assert latest_blueprint(half_walked.job.store).decisions.moves == []
    half_walked.site.files["/later.xml"] = shop()["/post-sitemap.xml"]
    cli("resume", session)
    assert counts(latest_blueprint(half_walked.job.store)).items() >= {"Teas": 8, "Blog": 6}.items()


def test_routes_edited_in_an_export_outlast_a_further_walk(cli, half_walked):
    session, main = half_walked.session, cli.folder / "out/blueprint.json"
    cli("review", session, "export", "out")
    document = json.loads(main.read_text())
    document["routes"].insert(0, {"pattern": [half_walked.site.origin, ["=sale", "*"]], "group": "product-1"})
    main.write_text(json.dumps(document))
    cli("review", session, "import", "out")
    half_walked.site.files["/later.xml"] = shop()["/post-sitemap.xml"]
    cli("resume", session)
    half_walked.job = cli.job(session)
    assert half_walked.indices_of("/sale/a", "/blog/2026/a") == [["products"], ["articles"]]


def test_an_export_carries_its_decisions_to_another_session(cli, edit):
    edit("split", category="Blog", path="/blog/2026", name="This year")
    edit("merge", category="Legal", into="Pages")
    edit("field", category="Products", name="sku", on=False)
    edit("type", category="Docs", content_type="support")
    first = edit("extractor", category="This year", source=CODE)
    cli("review", edit.session, "export", "out")
    other = Reviewing(cli, edit.site)
    cli("review", other.session, "import", "out")
    second = other("approve", category="Products")
    assert (counts(second), second.routes) == (counts(first), first.routes)
    for id, (category, group) in first.owners().items():
        assert second.owners()[id][1].extractor == group.extractor
        assert second.owners()[id][0].index_name == category.index_name
    assert [gap for gap in second.gaps if gap.kind == "edit"] == []


def test_an_edit_that_lands_as_a_walk_ends_loses_nothing(cli, half_walked, monkeypatch):
    half_walked("rename", category="Products", name="Teas")
    late = latest_blueprint(half_walked.job.store)
    late.decisions.for_category("product").index_name = "teas"
    resolve = discovered.resolve

    def resolve_while_an_edit_lands(job, *args):
        if late.version == 2:
            blueprints.save_blueprint(job.store, late, "A slow edit")
        return resolve(job, *args)

    monkeypatch.setattr(discovered, "resolve", resolve_while_an_edit_lands)
    half_walked.site.files["/later.xml"] = shop()["/post-sitemap.xml"]
    run(half_walked.job, Unattended())
    blueprint = half_walked("select", category="Blog", selected=False)
    assert (blueprint.version, blueprint.category("Teas").index_name) == (5, "teas")


def test_code_stays_with_its_pages_when_a_larger_group_is_found(cli, serve):
    files = shop()
    site = serve(files | {"/sitemap.xml": index("/post-sitemap.xml", "/later.xml"), "/": None})
    edit = Reviewing(cli, site, exits=3)
    edit("extractor", category="article", source=CODE)
    post = next(html for path, html in files.items() if path.startswith("/blog/2"))
    frame = "".join(f'<div class="news-{letter}">' for letter in "abcdefghijkl")
    news = {
        f"/news/story-number-{n}": re.sub(r"<body.*?>", frame, post).replace(
            "<p>", f"<p>Story {n} of {n * n}. "
        )
        for n in range(12)
    }
    site.files |= news | {"/later.xml": urlset(*news)}
    cli("resume", edit.session)
    groups = latest_blueprint(edit.job.store).category("article").groups
    assert [(group.url_count, group.extractor.is_edited) for group in groups] == [(12, False), (6, True)]


def test_a_field_that_replaces_a_learnt_one_says_so_and_can_be_restored(cli, edit):
    said = cli("review", edit.session, "field", "Products", "brand", "--selector", "h1").stderr
    assert "replaces the learnt brand" in said
    assert "replaces" not in cli("review", edit.session, "field", "Products", "x", "--selector", "h1").stderr
    record = records_of(latest_blueprint(edit.job.store), "Products")[0]
    assert record["brand"] == record["x"] == record["title"]
    edit("field", category="Products", name="x", restore=True)
    record = records_of(edit("field", category="Products", name="brand", restore=True), "Products")[0]
    assert (record["brand"] != record["title"], "x" in record) == (True, False)


def test_an_invalid_selector_is_refused(edit):
    for selector in ("div[", "##a", "p:nope", "<b>", "main >", "a,,b", ".", "h1 {"):
        with pytest.raises(UsageError, match="not a CSS selector"):
            edit("field", category="Products", name="x", selector=selector)
    assert edit("field", category="Products", name="x", selector="p:contains('a'):first").version == 2


def test_a_new_type_keeps_a_chosen_selection_and_names_one_that_it_changes(cli, edit):
    edit("select", category="Legal", selected=False)
    assert not edit("type", category="Legal", content_type="article").category("Legal").selected
    assert "now excluded" in cli("review", edit.session, "type", "Blog", "listing").stderr
    assert "now selected" in cli("review", edit.session, "type", "Blog", "event").stderr


def test_a_blueprint_builds_and_is_repaired_alike_without_the_users_content_types(cli, serve):
    (types := cli.folder / "types.toml").write_text(
        '[tea.record]\nfacets = ["cost"]\nfields.cost = { type = "price", sources = ["learnt:price"] }\n'
        '[article.record]\nsettings.typoTolerance = "min"\n'
    )
    cli.env["CRAWLER_FACTORY_CONTENT_TYPES"] = str(types)
    session = cli.discover(site := serve(shop()))["session"]
    cli("review", session, "type", "Products", "tea")
    with_the_file = cli.json("build", session, "--dry-run")
    assert "typoTolerance" in str(with_the_file)
    del cli.env["CRAWLER_FACTORY_CONTENT_TYPES"]
    assert cli.json("build", session, "--dry-run") == with_the_file
    redesign(site.files, r'<span class="amount">\1</span>')
    cli("rediscover", session)
    cli("rediscover", session, "--approve")
    assert records_of(latest_blueprint(cli.job(session).store), "Products")[0]["cost"]


def test_a_repair_shows_fill_rates_and_a_rollback_keeps_later_edits(cli, edit):
    edit("split", category="Blog", path="/blog/2026", name="This year")
    edit("field", category="Products", name="shop", selector="header > a")
    before = latest_blueprint(edit.job.store)
    redesign(edit.site.files, r'<p itemprop="price">\1</p>')
    repair = cli.json("rediscover", edit.session)["repair"]
    assert "  price fills on 100% of pages before the site changed, 0% now, 100% after the repair" in repair
    cli("rediscover", edit.session, "--approve")
    edit.job = cli.job(edit.session)
    repaired = edit("rename", category="Products", name="Teas")
    assert records_of(repaired, "Teas")[0].keys() >= {"price", "shop"}
    cli("rediscover", edit.session, "--rollback")
    restored = latest_blueprint(edit.job.store)
    assert restored.category("Teas").groups == before.category("Products").groups
    assert counts(restored)["This year"] == 3


def test_a_repair_never_swaps_an_extractor_for_a_worse_one(cli, edit):
    before = latest_blueprint(edit.job.store).category("Products").groups[0].extractor
    redesign(edit.site.files, "")
    repair = cli.json("rediscover", edit.session)["repair"]
    assert repair[0].startswith("! keep the extractor product-1")
    assert "  price fills on 100% of pages before the site changed, 0% now" in repair
    cli("rediscover", edit.session, "--approve")
    assert latest_blueprint(edit.job.store).category("Products").groups[0].extractor == before


def test_a_repair_can_be_rolled_back_after_a_kill_at_its_first_write(cli, edit, monkeypatch):
    redesign(edit.site.files, r'<p itemprop="price">\1</p>')
    fresh = cli.json("rediscover", edit.session)["fresh_session"]
    monkeypatch.setattr(blueprints, "caught_up_session", lambda store: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        approving.approve(edit.job)
    assert cli.job(edit.session).session.pages_from == fresh
    assert cli.json("rediscover", edit.session, "--rollback")["blueprint_version"] == 3
    assert cli.job(edit.session).session.pages_from is None


def test_a_category_found_later_gives_way_to_a_chosen_name(cli, half_walked):
    half_walked("rename", category="Products", name="Blog")
    half_walked.site.files["/later.xml"] = shop()["/post-sitemap.xml"]
    cli("resume", half_walked.session)
    assert counts(latest_blueprint(half_walked.job.store)).items() >= {"Blog": 8, "Blog 2": 6}.items()
