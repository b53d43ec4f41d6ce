from tests.shop import shop
from tests.sites import page, urlset


def test_search_finds_the_crawled_records(cli, serve):
    files = shop()
    files["/shop/spring-sencha"] = files["/shop/spring-sencha"].replace(
        "Steamed green", "静岡の煎茶です Café green"
    )
    site = serve(files)
    session = cli.discover(site)["session"]
    assert "crawl" in cli("search", session, "tea", exits=1).stderr
    cli("crawl", session)

    def paths(query):
        return [hit["url"].removeprefix(site.origin) for hit in cli.json("search", session, query)]

    assert paths("sencha")[0] == "/shop/spring-sencha"
    assert paths("煎茶") == paths("cafe green")[:1] == ["/shop/spring-sencha"]
    assert paths("time zone") == ["/docs/schedules#time-zones"]
    assert paths('"-zzz* (honeyb') == ["/shop/honeybush"]
    assert paths("zzzz") == []
    (hit,) = cli.json("search", session, "campfire")
    assert (hit["title"], hit["category"]) == ("Smoked Souchong", "Products")
    assert "smells of a campfire" in hit["snippet"]


def test_the_page_that_is_called_by_the_words_comes_before_those_that_repeat_them(cli, serve):
    files = {
        "/docs/boil": page(title="Boil", text="Heats the water until it is ready. " * 200),
        "/docs/limits": page(title="The boil limit and the boil timer", text="Boil, boil and boil again."),
    }
    site = serve(files | {"/sitemap.xml": urlset(*files)})
    session = cli.discover(site)["session"]
    cli("crawl", session)
    assert [hit["url"].removeprefix(site.origin) for hit in cli.json("search", session, "boil")] == list(
        files
    )
