"""What a crawl loses, and what stays searchable."""

import resource
from datetime import timedelta

import pytest

from crawler_factory import sandbox
from crawler_factory.blueprint.stored import latest_blueprint, save_blueprint
from crawler_factory.core.deadline import NEVER, Deadline
from crawler_factory.core.errors import NotFoundError, RunawayError
from crawler_factory.crawl import Follower, absence, begin_crawl, crawl_shard, plan_crawl
from crawler_factory.crawl.saved import Batch, Crawled, CrawlState
from crawler_factory.pipeline import CRAWL
from crawler_factory.search.searching import search
from crawler_factory.services.retention import prune
from tests.shop import shop
from tests.sites import Reply, crawl_here, page, steps_here, urlset

NOTICE = page(title="Un momento", text="Estamos mejorando la tienda y volvemos enseguida.")


def titles(cli, session, query):
    return [hit["title"] for hit in cli.json("search", session, query)]


def test_lost_pages_keep_their_last_good_records_and_pages_that_are_gone_do_not(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    cli("crawl", session)
    products = [path for path in files if path.startswith("/shop/")]
    for answer in (Reply(status=500, headers={"Retry-After": "0"}), NOTICE):
        site.files = files | dict.fromkeys(products, answer)
        assert "momento" not in cli("crawl", session, "--json", exits=3).stdout
        assert titles(cli, session, "campfire") == ["Smoked Souchong"]
    site.files = files | dict.fromkeys(products)
    cli("crawl", session)
    assert titles(cli, session, "campfire") == []
    store = cli.job(session).store
    assert [number for number in range(1, 5) if store.names(f"crawls/{number}")] == [4]


def test_a_preview_or_a_crawl_cut_short_adds_to_a_full_crawl_and_shows_edits(cli, serve):
    files = shop()
    session = cli.discover(serve(files))["session"]
    cli("crawl", session)
    everything = sorted(titles(cli, session, "sencha campfire honeybush schedules"))
    with cli.job(session) as job:
        begin_crawl(job)
        plan_crawl(job, NEVER)
        CRAWL.advance(job, CRAWL.due(job))
        assert not crawl_shard(job, "crawl-0000000", Deadline.after(0)).finished
    for _ in range(2):
        cli("crawl", session, "--limit", 2)
        assert sorted(titles(cli, session, "sencha campfire honeybush schedules")) == everything
    cli("review", session, "rename", "Products", "Teas")
    cli("crawl", session, "--limit", 2)
    assert [hit["category"] for hit in cli.json("search", session, "campfire")] == ["Teas"]


def test_a_run_of_like_pages_is_kept_but_an_outage_that_begins_late_is_not(cli, serve):
    files = {
        f"/notes/{n:03}-leaf": page(
            title=f"Leaf {n}", text=f"{'abcdefghij'[n % 10] * (n // 10 + 2)} tea. " * 40
        )
        for n in range(90)
    }
    site = serve(files | {"/sitemap.xml": urlset(*files)})
    session = cli.discover(site)["session"]
    unread = [path for path in files if path not in site.paths]
    site.files = files | dict.fromkeys(unread[:16], page(title="Cancelled"))
    assert len(cli.lines("crawl", session)) == 90
    start = len(site.requests)
    site.files = lambda request: files.get(request.path) if len(site.requests) - start <= 78 else NOTICE
    assert "momento" not in cli("crawl", session, "--json", exits=3).stdout


def test_a_runaway_extractor_is_not_run_on_every_page(cli, serve, monkeypatch):
    job = cli.job(cli.discover(serve(shop()))["session"])
    blueprint = latest_blueprint(job.store)
    endless = "() => { for (;;) {} }"
    blueprint.category("Products").groups[0].extractor.source = endless
    save_blueprint(job.store, blueprint, "Edited")
    run_extractor = sandbox.run_extractor
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    monkeypatch.setattr(
        "crawler_factory.extract.extractor.run_extractor",
        lambda source, *page: run_extractor(source, *page, seconds=0.2 if source == endless else 20),
    )
    with job:
        begin_crawl(job)
        steps_here(job, CRAWL)
        lost = [page.gap for page in Follower(job.store).new_pages() if page.lost]
    assert [gap.incomplete for gap in lost] == [True] * 8
    assert sum("ran for more than" in gap.reason for gap in lost) == 2
    with pytest.raises(RunawayError):
        run_extractor(endless, "https://tea.example/", "", seconds=0.2)


def test_search_shows_plain_text_once_and_says_when_it_cannot_search(cli, serve, tmp_path):
    site = serve(shop())
    session = cli.discover(site)["session"]
    job = cli.job(session)
    record = {"hierarchy": {"lvl0": "Docs", "lvl1": "List&lt;T&gt;"}, "content": "Write &amp;lt; here"}
    pages = [
        Crawled(url=f"{site.origin}/docs/new", records=[record], escaped=True),
        Crawled.model_validate({"url": f"{site.origin}/docs/old", "records": [record]}),
    ]
    job.store.save("crawls/1/00000000", Batch(pages=pages))
    job.store.documents("crawl", CrawlState).add({"latest": CrawlState(number=1)})

    def with_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (33_000, 33_000))

    assert "the search index" in cli("search", session, "write", exits=1, preexec_fn=with_no_room).stderr
    assert {hit.url[-3:]: (hit.title, hit.snippet) for hit in search(job, "write", tmp_path)} == {
        "new": ("List<T>", "Write &lt; here"),
        "old": ("List&lt;T&gt;", "Write &amp;lt; here"),
    }
    prune(job)
    with pytest.raises(NotFoundError, match="pruned"):
        search(job, "write", tmp_path)


def with_noindex(html):
    return html.replace("</head>", '<meta name="robots" content="noindex"></head>')


@pytest.mark.parametrize("spoil", [lambda html: None, with_noindex], ids=["404", "noindex"])
def test_most_pages_going_at_once_counts_only_when_a_later_crawl_agrees(cli, serve, monkeypatch, spoil):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    cli("crawl", session)
    site.files = files | {path: spoil(files[path]) for path in files if path.startswith(("/shop/", "/blog/"))}
    for _ in range(2):
        assert "So many pages have gone" in cli("crawl", session, exits=3).stderr
        assert titles(cli, session, "campfire") == ["Smoked Souchong"]
    monkeypatch.setattr(absence, "PROOF_TAKES", timedelta())
    assert crawl_here(cli, session).gone == 14
    assert titles(cli, session, "campfire") == []


def test_a_page_that_stays_closed_leaves_the_search_unless_the_home_page_is_closed_too(
    cli, serve, monkeypatch
):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    cli("crawl", session)
    site.files = files | {"/shop/smoked-souchong": Reply(status=403)}
    assert [crawl_here(cli, session).lost for _ in range(2)] == [1, 1]
    monkeypatch.setattr(absence, "PROOF_TAKES", timedelta())
    site.files["/"] = Reply(status=403)
    assert crawl_here(cli, session).gone == 0
    assert titles(cli, session, "campfire") == ["Smoked Souchong"]
    site.files["/"] = files["/"]
    assert [(each.lost, each.gone) for each in (crawl_here(cli, session) for _ in range(2))] == [
        (0, 1),
        (0, 0),
    ]
    assert titles(cli, session, "campfire") == []
