"""A crawl does only what has changed, and ranks pages by their links."""

from crawler_factory.core.deadline import Deadline
from crawler_factory.crawl import begin_crawl, plan_crawl
from crawler_factory.crawl.link_rank import LinkGraph
from crawler_factory.extract import Extractor
from tests.shop import shop
from tests.sites import Reply, crawl_here, page, urlset, with_etags, words_for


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
    changes = crawl_here(cli, session)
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


def notes(*names):
    return {f"/notes/{name}": page(title=name, text=words_for(name)) for name in names}


def test_a_later_crawl_finds_what_a_sitemap_has_gained_and_takes_a_moved_page_once(cli, serve):
    files = notes("assam", "bancha", "ceylon", "darjeeling", "earl-grey", "formosa")
    site = serve(files | {"/sitemap.xml": urlset(*files)})
    session = cli.discover(site)["session"]
    cli("crawl", session)
    files |= notes("gyokuro", "hojicha")
    del files["/notes/assam"]
    site.files = files | {
        "/sitemap.xml": urlset(*files),
        "/notes/assam": Reply(status=301, headers={"Location": "/notes/hojicha"}),
    }
    with cli.job(session) as job:
        begin_crawl(job)
        assert not plan_crawl(job, Deadline.after(0))
    for _ in range(2):
        assert sorted(record["url"] for record in cli.lines("crawl", session)) == [
            site.origin + path for path in sorted(files)
        ]


def test_a_later_crawl_of_a_site_without_sitemaps_finds_what_its_lists_have_gained(cli, serve):
    files = {path: body for path, body in shop().items() if "sitemap" not in path and path != "/robots.txt"}
    site = serve(files)
    session = cli.discover(site)["session"]
    cli("crawl", session)
    files["/shop/oolong"] = files["/shop/silver-needle"].replace("Silver Needle", "Oolong")
    files["/shop"] = files["/shop"].replace("</main>", '<a href="/shop/oolong">Oolong</a></main>')
    assert crawl_here(cli, session).examples["found"] == [f"{site.origin}/shop/oolong"]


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
