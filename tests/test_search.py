from tests.shop import shop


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
