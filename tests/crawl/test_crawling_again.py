"""A crawl does only what has changed, and ranks pages by their links."""

from crawler_factory.crawl import begin_crawl, crawl_state
from crawler_factory.crawl.link_rank import LinkGraph
from crawler_factory.extract import Extractor
from crawler_factory.pipeline import CRAWL
from tests.shop import shop
from tests.sites import page, steps_here, urlset, with_etags, words_for


def test_a_second_crawl_asks_conditionally_and_says_what_changed(cli, serve, monkeypatch):
    files = shop()
    site = serve(with_etags(files))
    session = cli.discover(site)["session"]
    first = cli.lines("crawl", session)
    assert len({record["objectID"] for record in first}) == len(first)

    files["/shop/oolong"] = files["/shop/silver-needle"].replace("Silver Needle", "Oolong")
    files["/shop/honeybush"] = (
        files["/shop/honeybush"]
        .replace("</main>", '<p>Try <a href="/shop/oolong">the new one</a>.</p></main>')
        .replace("<h1>Honeybush", "<h1>Wild Honeybush")
        .replace('"name": "Honeybush', '"name": "Wild Honeybush')
    )
    del files["/shop/spring-sencha"]
    run, extracted = Extractor.run, []
    monkeypatch.setattr(Extractor, "run", lambda self, page: extracted.append(page.url) or run(self, page))
    site.requests.clear()
    with cli.job(session) as job:
        begin_crawl(job)
        steps_here(job, CRAWL)
        changes = crawl_state(job.store).changes
    assert sorted(extracted) == [f"{site.origin}/shop/{name}" for name in ("honeybush", "oolong")]
    assert sum("If-None-Match" in request.headers for request in site.requests) == 23
    assert {name: [url.rpartition("/")[2] for url in urls] for name, urls in changes.examples.items()} == {
        "added": ["oolong"],
        "found": ["oolong"],
        "changed": ["honeybush"],
        "gone": ["spring-sencha"],
    }
    assert f"{site.origin}/shop/oolong" in cli("urls", session).stdout.split()

    cli("review", session, "field", "Products", "shelf", "--constant", "Tea")
    site.requests.clear()
    again = cli.lines("crawl", session)
    assert site.requests == []
    assert sum(record.get("shelf") == "Tea" for record in again) == 8
    ids = {record["url"]: record["objectID"] for record in first}
    assert all(ids[each["url"]] == each["objectID"] for each in again if "/blog/" in each["url"])

    (cli.folder / "broken.js").write_text("() => null.length")
    cli("review", session, "extractor", "Products", "--from", "broken.js")
    assert "0 gone" in cli("crawl", session, exits=3).stderr


def test_link_rank_orders_a_limited_crawl_and_reaches_algolia(cli, serve):
    paths = [f"/notes/{words_for(str(number), 1)}" for number in range(80)]
    best = paths[77]
    files = {
        path: page(*[best] * (number % 8 == 0), title=path[7:], text=words_for(path))
        for number, path in enumerate(paths)
    }
    site = serve(files | {"/sitemap.xml": urlset(*paths)})
    session = cli.discover(site)["session"]
    cli("crawl", session)
    assert [record["url"] for record in cli.lines("crawl", session, "--limit", 1)] == [site.origin + best]
    [config] = [crawler["config"] for crawler in cli.json("build", session, "--dry-run")]
    assert best in config["actions"][0]["recordExtractor"]["source"]
    assert "desc(link_rank)" in next(iter(config["initialIndexSettings"].values()))["customRanking"]


def test_a_link_in_a_text_outweighs_one_in_a_menu_whatever_its_tags():
    graph, names = LinkGraph(), ["cited", "in a menu", "in an untagged menu", *map(str, range(50))]
    for number, name in enumerate(names):
        graph.add(name, ["in an untagged menu", *["cited"] * (number % 6 == 5)], ["in a menu"])
    cited, in_a_menu, untagged, other, *_ = graph.ranks()
    assert other < in_a_menu == untagged
    assert cited / 8 > in_a_menu / 53 * 2
