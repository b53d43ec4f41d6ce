import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler_factory.algolia.previewing import preview
from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.core.errors import ConflictError, UsageError
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import EDIT
from crawler_factory.urls.pattern import ANY, NUMBER, REST, Pattern
from tests.shop import crawlers_taking, shop
from tests.sites import index, page, urlset, words_for


class Reviewing:
    def __init__(self, cli, site, **options):
        self.site, self.session = site, cli.discover(site, **options)["session"]
        self.job = cli.job(self.session)

    def __call__(self, kind, made_on=None, **fields):
        return apply(self.job, EDIT.validate_python({"kind": kind, **fields}), made_on)[0]

    def indices_of(self, *paths):
        crawlers = [crawler.model_dump() for crawler in preview(self.job).crawlers]
        taking = crawlers_taking(crawlers, [self.site.origin + path for path in paths])
        return [[name.removeprefix("127_0_0_1_") for name in names] for names in taking]


@pytest.fixture
def edit(cli, serve):
    return Reviewing(cli, serve(shop()))


def records_of(blueprint, category):
    return [page.record for group in blueprint.category(category).groups for page in group.trial.pages]


def test_select_rename_name_merge_and_split(edit):
    edit("select", category="docs", selected=False)
    edit("rename", category="blog", name="Journal")
    edit("index", category="Journal", name="journal")
    edit("merge", category="Legal", into="Pages")
    blueprint = edit("split", category="journal", path="/blog/2026", name="This year")
    counts = {each.name: each.url_count for each in blueprint.categories if each.selected}
    assert (blueprint.version, counts) == (6, {"Products": 8, "Journal": 3, "This year": 3, "Pages": 4})
    paths = ("/docs/schedules", "/terms", "/blog/2025/a", "/blog/2026/new", "/blog/2027/new")
    assert edit.indices_of(*paths) == [[], ["pages"], ["journal"], ["this_year"], ["journal"]]
    assert all("/2026/" in record["url"] for record in records_of(blueprint, "This year"))
    for kind, fields, message in [
        ("rename", {"category": "Pages", "name": "journal"}, "not free"),
        ("index", {"category": "Pages", "name": "journal"}, "Another category"),
        ("index", {"category": "Pages", "name": "My Pages"}, "a-z"),
        ("split", {"category": "Pages", "path": "/shop/x", "name": "X"}, "no pages under"),
        ("type", {"category": "Pages", "content_type": "poem"}, "no content type"),
        ("approve", {"category": "Poems"}, "no category 'Poems'"),
        ("test", {"category": "Pages", "urls": ["https://elsewhere.example/about"]}, "not a page of"),
    ]:
        with pytest.raises(UsageError, match=message):
            edit(kind, **fields)
    assert latest_blueprint(edit.job.store).version == 6


def test_fields_and_types(edit):
    edit("field", category="Products", name="sku", on=False)
    blueprint = edit("field", category="all", name="shop", selector="header > a")
    assert {(record["shop"], "sku" in record) for record in records_of(blueprint, "Products")} == {
        ("Fernway Teas", False)
    }
    assert "sku" in records_of(edit("field", category="Products", name="sku"), "Products")[0]
    record = records_of(edit("type", category="Docs", content_type="support"), "Docs")[0]
    assert ("hierarchy" in record, bool(record["title"]), record["shop"]) == (False, True, "Fernway Teas")


def test_an_edited_extractor_is_tested_and_never_overwritten(edit):
    category = edit("extractor", category="Blog", source="({ $ }) => {\n  return $.nope();\n};").category(
        "Blog"
    )
    assert "line 2" in category.lacks()[0]
    assert preview(edit.job).blocked
    source = "({ url, $ }) => [{ url: url.href, title: $('h1').text(), content: $('article').text() }]"
    assert edit("extractor", category="Blog", source=source).category("Blog").lacks() == []
    with pytest.raises(UsageError, match="edited by hand"):
        edit("field", category="Blog", name="author", on=False)
    assert "author" in records_of(edit("extractor", category="Blog"), "Blog")[0]


def test_a_new_test_fetches_the_pages_anew(edit):
    edit.site.files["/shop/honeybush"] = None
    category = edit("test", category="Products", urls=["/shop/honeybush"]).category("Products")
    assert [bool(page.problem) for page in category.groups[0].trial.pages] == [False, False, True]
    assert "answered 404" in category.lacks()[0]


def test_of_edits_made_on_one_version_exactly_one_lands(edit):
    def rename(name):
        try:
            return edit("rename", made_on=1, category="product", name=name).category("product").name
        except ConflictError:
            return None

    with ThreadPoolExecutor(6) as pool:
        (winner,) = filter(None, pool.map(rename, "ABCDEF"))
    blueprint = latest_blueprint(edit.job.store)
    assert (blueprint.version, blueprint.category("product").name) == (2, winner)


def test_an_amber_category_waits_for_a_decision(cli, serve):
    vague = {f"/x/item-{letter}": page(title=f"Zork {letter}", text=f"Quux {letter}.") for letter in "abcdef"}
    edit = Reviewing(cli, serve(vague | {"/sitemap.xml": urlset(*vague)}))
    (category,) = latest_blueprint(edit.job.store).categories
    assert (category.light, preview(edit.job).blocked) == ("amber", True)
    edit("approve", category=category.name)
    assert not preview(edit.job).blocked


def in_language(html, folder):
    return html.replace('lang="en"', f'lang="{folder[1:] or "en"}"')


def test_languages_and_versions(cli, serve):
    files = shop()
    pages = {
        lang + path: in_language(html, lang)
        for path, html in files.items()
        if path.startswith("/shop/")
        for lang in ("", "/fr", "/de")
    }
    for path in (path for path in files if path.startswith("/docs/")):
        pages |= {
            f"{lang}/docs/{v}{path[5:]}": in_language(files[path], lang)
            for lang in ("", "/fr")
            for v in ("v1", "v2")
        }
    edit = Reviewing(cli, serve(pages | {"/sitemap.xml": urlset(*pages)}))
    paths = ("/shop/a", "/fr/shop/a", "/de/shop/a", "/docs/v1/a", "/docs/v2/a", "/fr/docs/v2/a")
    edit("choose", languages=["default", "fr"], versions=["v2"])
    assert edit.indices_of(*paths) == [["products"], ["products"], [], [], ["docs"], ["docs"]]
    edit("choose", index_per_language=True)
    assert edit.indices_of(*paths) == [["products"], ["products_fr"], [], [], ["docs"], ["docs"]]
    assert [crawler.url_count for crawler in preview(edit.job).crawlers] == [10, 8, 8]
    assert len({record["url"].partition("#")[0] for record in cli.lines("crawl", edit.session)}) == 26
    with pytest.raises(UsageError, match="default, de, fr"):
        edit("choose", languages=["it"])


def test_export_edit_and_import(cli, edit):
    cli("review", edit.session, "export", "out")
    script, main = cli.folder / "out/extractors/legal-1.js", cli.folder / "out/blueprint.json"
    mine = "({ url }) => [{ url: url.href, title: 'T', content: 'Mine' }]"
    script.write_bytes(f"\ufeff{mine};\r\n".encode())
    main.write_text(main.read_text().replace('"name": "Legal"', '"name": "Small print"'))
    assert "exists and differs" in cli("review", edit.session, "export", "out", exits=1).stderr
    cli("review", edit.session, "import", "out")
    assert records_of(latest_blueprint(edit.job.store), "Small print")[0]["content"] == "Mine"
    assert json.loads(main.read_text())["version"] == 2
    assert cli("review", edit.session, "extractor", "legal").stdout == f"{mine}\n"
    assert cli.json("review", edit.session, "exclude", "Docs", "--on", 2)["version"] == 3
    assert "changed since version 2" in cli("review", edit.session, "import", "out", exits=1).stderr
    assert [each["made_on"] for each in cli.json("review", edit.session, "history")] == [0, 1, 2]
    main.write_text(main.read_text().replace('"id": "legal-1"', '"id": "../x"'))
    assert "groups.0.id" in cli("review", edit.session, "import", "out", exits=2).stderr


def test_edits_outlive_a_walk_that_is_taken_further(cli, serve):
    files = shop()
    site = serve(files | {"/sitemap.xml": index("/product-sitemap.xml", "/later.xml"), "/": None})
    edit = Reviewing(cli, site, exits=3)
    edit("rename", category="Products", name="Teas")
    site.files["/later.xml"] = files["/post-sitemap.xml"]
    names = [each["name"] for each in cli.json("replay", edit.session)["categories"]]
    assert names[:2] == ["Teas", "Blog"]


steps = st.lists(st.sampled_from(["=a", "=a|b", "=7", "^a", "^ab", ANY, NUMBER]), max_size=3)
patterns = st.builds(lambda steps, rest: Pattern("o", (*steps, *[REST] * rest)), steps, st.booleans())


@given(patterns, patterns, st.lists(st.sampled_from(["a", "b", "7", "abc", "c"]), max_size=4))
def test_what_two_patterns_share_is_what_both_match(one, other, path):
    def matches(pattern):
        return bool(pattern and re.fullmatch(pattern.regex, "/".join(["o", *path])))

    assert matches(one.shared_with(other)) == (matches(one) and matches(other))
    assert not (one.contains(other) and matches(other) and not matches(one))


def test_an_extractor_survives_a_trip_through_a_file_in_any_locale_and_an_empty_one_is_refused(cli, serve):
    session, file = cli.discover(serve(shop()))["session"], cli.folder / "code.js"
    cli.is_cold = True
    cli.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    file.write_text("")
    assert "empty" in cli("review", session, "extractor", "docs", "--from", file, exits=2).stderr
    file.write_text(code := "({ url }) => [{ url: url.href, title: 'Café' }]", "utf-8")
    cli("review", session, "extractor", "docs", "--from", file)
    assert cli("review", session, "extractor", "docs", encoding="utf-8").stdout.strip() == code


def test_a_second_dry_run_replaces_its_own_files_and_no_others(cli, serve):
    session, folder = cli.discover(serve(shop()))["session"], cli.folder / "crawlers"
    cli("build", session, "--dry-run")
    (folder / "mine.js").write_text("// mine")
    cli("review", session, "exclude", "Legal")
    written = cli("build", session, "--dry-run", "--schedule", "daily").stdout.split()
    assert {path.name for path in folder.iterdir()} == {"mine.js", *(path.split("/")[1] for path in written)}
    assert len(written) == 4


def test_a_split_finds_pages_that_the_census_did_not_sample(cli, serve):
    paths = [f"/blog/post-about-thing-{number}" for number in range(3000)]
    sitemap = urlset(*paths)
    site = serve(
        lambda asked: (
            {"/sitemap.xml": sitemap}.get(asked.path)
            or (page(title=asked.path, text=words_for(asked.path)) if "/blog/" in asked.path else None)
        )
    )
    found = cli.discover(site)
    session, name = found["session"], found["categories"][0]["name"]
    sampled = {
        url for cluster in SiteStructure.of(cli.job(session)).census.clusters for url in cluster.sample
    }
    for is_sampled in (True, False):
        path = next(path for path in paths if (site.origin + path in sampled) == is_sampled)
        split = cli.json("review", session, "split", name, path, f"One {is_sampled}")["categories"][1]
        assert (split["url_count"], split["groups"][0]["sample_urls"]) == (1, [site.origin + path])
    assert len({record["url"] for record in cli.lines("crawl", session, "--limit", 9)}) == 9
