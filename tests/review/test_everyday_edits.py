"""Edits that need no JavaScript: what they do to records and to the index, and that they last."""

import pytest

from tests.built_shop import PRODUCTS, built_shop
from tests.shop import shop
from tests.sites import page, urlset, words_for

NAMES = ["alder", "birch", "cedar", "damson", "elder", "fennel"]


def post(name):
    return page(
        title=f"On the {name}",
        text=f'{words_for(name)}</p><div class="lead"><p>Lead of {name}.</p><p class="by-the-way">Aside of '
        f'{words_for(name + "a", 30)}</p></div><p><i class="wood">{name}</i>'
        f' <i class="wood">oak</i> <b>1,250.50</b>',
    )


@pytest.fixture
def blog(cli, serve):
    posts = {f"/blog/{name}": post(name) for name in NAMES} | {"/blog/draft-1": post("draft")}
    site = serve({"/": page(text=words_for("/")), "/sitemap.xml": urlset("/", *posts)} | posts)
    found = cli.discover(site)
    [name] = [each["name"] for each in found["categories"] if each["url_count"] == 7]

    class Blog:
        session, category = found["session"], name

        def edit(self, command, *args, **options):
            return cli(
                "review", self.session, command, *[name] * (command != "leave-out"), *args, **options
            ).stderr

        def records(self):
            return {each["url"].rpartition("/")[2]: each for each in cli.lines("crawl", self.session)}

    return Blog()


def test_the_text_and_fields_are_edited_and_the_edits_travel_in_an_export(cli, blog):
    blog.edit("text", "--root", ".lead", "--drop", ".by-the-way")
    blog.edit("field", "woods", "--selector", ".wood", "--type", "list")
    blog.edit("field", "weight", "--selector", "b", "--type", "price")
    blog.edit("field", "source", "--constant", 'The "Blog" </script>')
    blog.edit("settings", "--facets", "woods")
    assert "which has 1 page today" in blog.edit("leave-out", "/blog/draft-*")
    wanted = {
        "content": "Lead of alder.",
        "woods": ["alder", "oak"],
        "weight": 1250.5,
        "source": 'The "Blog" </script>',
    }
    records = blog.records()
    assert wanted.items() <= records["alder"].items() and "draft-1" not in records
    assert [row["category"] for row in cli.lines("urls", blog.session) if "draft" in row["url"]] == [None]

    cli("review", blog.session, "export", "files")
    site = cli.json("review", blog.session)["site"]
    other = cli.json("discover", site, "--rate", 1000)["session"]
    cli("review", other, "import", "files")
    cli("crawl", other)
    assert cli.json("build", other, "--dry-run") == cli.json("build", blog.session, "--dry-run")

    blog.edit("text", "--restore")
    blog.edit("leave-out", "/blog/draft-*", "--restore")
    records = blog.records()
    assert words_for("alder") in records["alder"]["content"] and "draft-1" in records


def test_bad_edits_are_refused_with_the_cause(blog):
    for edit, cause in [
        (("text", "--drop", "p >"), "not a CSS selector"),
        (("text",), "Give a selector"),
        (("field", "x", "--selector", "b", "--type", "colour"), "type will not do"),
        (("field", "x", "--selector", "b", "--constant", "y"), "not both"),
        (("leave-out", "/"), "whole site"),
        (("leave-out", "/*.pdf"), "may only end a segment"),
        (("leave-out", "https://other.example/a"), "is not on"),
        (("settings", "--facets", "colour"), "have no 'colour'"),
        (("settings", "--ranking", "title"), "desc(date_timestamp)"),
        (("synonyms", "sofa"), "two or more"),
    ]:
        assert cause in blog.edit(*edit, exits=2)


def test_settings_and_synonyms_reach_the_index_and_leave_others_synonyms_alone(cli):
    with built_shop(cli) as built:
        index = built.algolia.indices.by_name[PRODUCTS]
        assert index.settings["queryLanguages"] == index.settings["removeStopWords"] == ["en"]
        assert index.settings["disableTypoToleranceOnAttributes"] == ["sku"]
        index.synonyms["theirs"] = {"synonyms": ["cup", "mug"]}
        cli(
            "review",
            built.session,
            "settings",
            "Products",
            "--searchable",
            "title, brand",
            "--ranking",
            "asc(price)",
        )
        cli("review", built.session, "synonyms", "Products", "chai", "teas")
        built.build()
        assert index.settings["searchableAttributes"] == ["title", "brand"]
        assert index.settings["customRanking"] == ["asc(price)", "asc(part)"]
        assert index.settings["disableTypoToleranceOnAttributes"] == []
        assert [each["synonyms"] for each in index.synonyms.values()] == [["cup", "mug"], ["chai", "teas"]]
        cli("crawl", built.session, "--limit", 20)
        assert cli.json("search", built.session, "chai")
        cli("review", built.session, "synonyms", "Products", "chai", "--remove")
        assert [step.changes for step in built.build().crawlers if step.name == PRODUCTS] == [["synonyms"]]
        assert list(index.synonyms) == ["theirs"]


def test_the_edits_outlast_a_repair(cli, serve):
    files = shop()
    session = cli.discover(serve(files))["session"]
    cli("review", session, "text", "Products", "--drop", ".by-the-way")
    cli("review", session, "field", "Products", "shop", "--constant", "Fernway")
    cli("review", session, "settings", "Products", "--facets", "shop")
    cli("review", session, "leave-out", "/docs")
    guides = {f"/guides/{name}": post(name) for name in NAMES}
    files |= guides | {"/more.xml": urlset(*guides)}
    files["/sitemap.xml"] = files["/sitemap.xml"].replace(
        "</sitemapi", "<sitemap><loc>@/more.xml</loc></sitemap></sitemapi"
    )
    cli("rediscover", session, "--rate", 1000)
    cli("rediscover", session, "--approve")
    configs = {each["name"]: each["config"] for each in cli.json("build", session, "--dry-run")}
    source = configs[PRODUCTS]["actions"][0]["recordExtractor"]["source"]
    assert ".by-the-way" in source and "Fernway" in source
    assert configs[PRODUCTS]["initialIndexSettings"][PRODUCTS]["attributesForFaceting"] == ["shop"]
    urls = [record["url"] for record in cli.lines("crawl", session)]
    assert any("/guides/" in url for url in urls) and not any("/docs/" in url for url in urls)
