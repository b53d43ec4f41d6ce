"""Sites that no rule was written for: other languages, no structured data, and odd ways with addresses."""

import json
from itertools import count
from types import SimpleNamespace

import pytest

from crawler_factory.classify.lexicon import lexicon
from crawler_factory.content import Page, has_an_empty_frame
from crawler_factory.discovery.grouping.manuals import favour_the_manual
from crawler_factory.discovery.walk import budget
from crawler_factory.runtime.local.runner import Unattended, run
from crawler_factory.services.summary import latest_summary
from tests.browsing import needs_browser
from tests.sites import Reply, urlset, words_for

NAMES = ["brzoza", "dab", "grab", "jesion", "klon", "lipa", "olcha", "wiaz"]
MENU = "".join(f'<div><a href="/x{number}">{words_for(str(number), 2)}</a></div>' for number in range(60))


def framed(title, main, lang="pl"):
    """A long menu in plain boxes, which no tag marks as one."""
    head = f'<!doctype html><html lang="{lang}"><title>{title} | Dom</title>'
    return f'{head}<body><div>{MENU}</div><div class="tresc"><h1>{title}</h1>{main}</div>'


def post(path, lang="pl", text=None, more=""):
    return framed(
        f"O {words_for(text or path, 4)}",
        f"<time>2024-03-05</time><p>{words_for(text or path, 120)}</p>{more}",
        lang,
    )


def links(paths):
    return (
        "<ul>"
        + "".join(
            f'<li><a href="{path}">{words_for(path.partition("?")[0][:30], 3)}</a></li>' for path in paths
        )
        + "</ul>"
    )


def site_of(pages):
    return {"/": framed("Witamy", f"<p>{words_for('/')}</p>"), "/sitemap.xml": urlset("/", *pages)} | pages


def types_of(cli, site, session):
    return {row["url"].removeprefix(site.origin): row["content_type"] for row in cli.lines("urls", session)}


def crawled(cli, site, session):
    return {
        record["url"].partition("#")[0].removeprefix(site.origin) for record in cli.lines("crawl", session)
    }


def test_words_are_found_whatever_the_case_accents_or_script():
    found = lexicon("section_words").find
    assert (
        set(found("ÉVÉNEMENTS"))
        == set(found("今月のイベント一覧"))
        == set(found("nasze-wydarzenia"))
        == {"event"}
    )
    assert found("eventually") == {}


def test_short_pages_under_a_long_menu_are_typed_by_what_the_site_calls_them(cli, serve):
    events = {
        f"/a/{name}": framed(
            f"Wieczór {name}",
            f"<p>{day}.05.2024, godz. 18:30</p><p>Miejsce: sala {day}</p><p>{words_for(name, 15)}</p>",
        )
        for day, name in enumerate(NAMES, 10)
    }
    people = {
        f"/b/{name}": framed(
            f"Ola {name.title()}",
            f'<img src="/{name}.jpg" alt="Ola {name}"><p>Ola {words_for(name + "b", 15)}</p>'
            f'<a href="mailto:{name}@example.com">@</a>',
        )
        for name in NAMES
    }
    lists = {"/a": framed("Wydarzenia", links(events)), "/b": framed("Zespół", links(people))}
    site = serve(site_of(events | people | lists))
    session = cli.discover(site)["session"]
    types = types_of(cli, site, session)
    assert [{types[path] for path in paths} for paths in (events, people, lists)] == [
        {"event"},
        {"person"},
        {"listing"},
    ]
    assert crawled(cli, site, session) >= {*events, *people}


@pytest.mark.parametrize("mark", ["{}?osCsid={:032x}", "{};sess={:032x}"])
def test_a_session_id_under_any_name_is_taken_out_of_links(cli, serve, mark):
    ids, paths = count(0xABCDEF000), [f"/blog/{name}" for name in NAMES]

    def answer(request):
        path, session = request.path.partition("?")[0].partition(";")[0], next(ids)
        marked = links([mark.format(each, session) for each in paths])
        return {"/": framed("Witamy", marked)}.get(path) or (
            post(path, more=marked) if path in paths else None
        )

    assert cli.map(serve(answer))[0] == ["/", *paths]


def test_an_id_that_names_a_page_stays(cli, serve):
    paths = [f"/{kind}?id={0xABCDEF000 + number:032x}" for kind in ("view", "about") for number in range(3)]
    site = serve({"/": framed("Witamy", links(paths))} | {path: post(path) for path in paths})
    assert cli.map(site)[0] == sorted(["/", *paths])


def test_kinds_of_page_are_told_apart_by_the_query(cli, serve):
    def product(path):
        declared = json.dumps({"@type": "Product", "name": path, "offers": {"@type": "Offer", "price": "9"}})
        return framed(
            words_for(path, 2),
            f'<script type="application/ld+json">{declared}</script>'
            f"<p>9 zł</p><button>Kup</button><p>{words_for(path)}</p>",
        )

    pages = {
        f"/index.php?view={kind}&id={number}": make
        for kind, make in (("news", post), ("item", product))
        for number in range(9)
    }
    site = serve({"/": framed("Witamy", links(pages))} | {path: make(path) for path, make in pages.items()})
    found = cli.discover(site)
    types = types_of(cli, site, found["session"])
    assert [types[path] for path in pages] == ["article"] * 9 + ["product"] * 9
    assert any("view=item&id=*" in glob for each in found["categories"] for glob in each["patterns"])


def test_a_crawl_leaves_out_missing_pages_other_spellings_and_untranslated_copies(cli, serve):
    real = {f"/en/blog/{name}": post(name, "en") for name in NAMES}
    real["/de/blog/dab"] = post("dab in German", "de")
    copies = {
        "/de/blog/klon": post("klon", "en"),
        "/en/blog/Lipa": post("lipa", "en"),
        "/en/blog/grab?from=home": post("grab", "en"),
    }
    missing = framed("Nie ma", "<p>Szukana strona nie istnieje, ale zapraszamy na inne.</p>")
    files = site_of(real | copies | {"/en/blog/gone": missing}) | {"/robots.txt": Reply(status=404)}
    site = serve(lambda request: files.get(request.path) or (missing if "/blog/" in request.path else None))
    assert crawled(cli, site, cli.discover(site)["session"]) == {"/", *real}


@needs_browser
def test_text_that_a_script_puts_into_the_servers_frame_is_read(cli, serve):
    def frame(path):
        text = json.dumps(f"<h1>{path}</h1><p>Filled in. {words_for(path)}</p>")
        script = f"<script>document.querySelector('main').innerHTML = {text}</script>"
        notice = words_for("notice", 80)
        return f"<!doctype html><title>{path}</title><p>{notice}</p><main>Loading</main>{script}"

    site = serve(site_of({f"/blog/{name}": frame(name) for name in NAMES[:3]}))
    records = cli.lines("crawl", cli.discover(site)["session"])
    assert sum("Filled in" in record["content"] for record in records) == 3


def test_a_cmss_empty_page_is_not_taken_for_a_frame():
    empty = '<meta name="generator" content="WordPress 6.4"><p>Footer</p><main></main><script></script>'
    assert not has_an_empty_frame(Page("https://example.com/a", empty))
    assert has_an_empty_frame(Page("https://example.com/a", empty.replace("<main>", "<main>Loading")))


def test_hash_routes_are_a_gap(cli, serve):
    assert "behind #/" in cli.map(serve({"/": framed("Witamy", links(["#/one", "#/two"]))}))[1]


def test_a_slow_site_gets_a_less_sure_blueprint_that_resuming_improves(serve, new_job, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0.02)
    pages = {
        f"/{folder}/{name}": post(folder + name) for folder in ("blog", "news", "press") for name in NAMES
    }
    site = serve(site_of(pages) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.001"})
    job = new_job(site.origin, job="discover")
    run(job, Unattended())
    first = latest_summary(job)
    assert "few_samples" in {gap.kind for gap in first.gaps}
    assert "green" not in {category.light for category in first.categories}
    assert len(set(site.paths) & set(pages)) < len(pages)
    run(job, Unattended())
    assert "few_samples" not in {gap.kind for gap in latest_summary(job).gaps}
    assert set(site.paths) >= set(pages)


def test_a_large_site_with_a_good_sitemap_costs_at_most_240_requests(cli, serve):
    paths = {f"/{words_for(str(folder), 1)}/{name}" for folder in range(60) for name in NAMES}
    files = {"/": f"<!doctype html><h1>Witamy</h1>{links(sorted(paths)[:9])}", "/sitemap.xml": urlset(*paths)}
    site = serve(
        lambda request: (
            files.get(request.path)
            or (post(request.path).replace(MENU, "") if request.path in paths else None)
        )
    )
    cli.discover(site)
    assert 150 < len(site.requests) <= 240


def test_after_a_split_the_counts_and_samples_agree_with_the_urls_and_the_crawl(cli, serve):
    pages = {f"/blog/{2020 + number % 7 // 5}/{words_for(str(number), 1)}": None for number in range(260)}
    site = serve(site_of({path: post(path).replace(MENU, "") for path in pages}))
    found = cli.discover(site)
    session, name = found["session"], found["categories"][0]["name"]
    cli("review", session, "split", name, "/blog/2021", "Newer")
    categories = {each["name"]: each for each in cli.json("review", session)["categories"]}
    rows = cli.lines("urls", session)
    lines = [line.split("\t") for line in cli("crawl", session).stdout.splitlines()]
    for each in (name, "Newer"):
        own = {row["url"] for row in rows if row["category"] == each}
        groups = categories[each]["groups"]
        assert categories[each]["url_count"] == len(own)
        assert own == {url for url, category, *_ in lines if category == each}
        assert own >= {
            url
            for group in groups
            for url in [*group["sample_urls"], *(test["url"] for test in group["tests"])]
        }
    assert all("/2021" in glob for glob in categories["Newer"]["patterns"])


def test_a_list_of_a_few_pages_speaks_for_their_whole_section(cli, serve):
    talks = {
        f"/{2000 + number % 20}/{NAMES[number % 8]}-{number}": framed(
            f"O {words_for(str(number), 3)}", f"<p>{words_for(f'{number} talk', 60)}</p>"
        )
        for number in range(150)
    }
    site = serve(site_of(talks | {"/wydarzenia": framed("Wydarzenia", links(list(talks)[:3]))}))
    types = types_of(cli, site, cli.discover(site)["session"])
    assert {types[path] for path in talks} == {"event"}


def test_dead_links_make_no_category_and_no_doubt(cli, serve):
    live = {
        f"/{name}": framed(name, f"<p>{words_for(name, 60)}</p>") for name in ("about", "contact", "services")
    }
    dead = [f"/{folder}/{name}" for folder in ("demos", "faq") for name in NAMES]
    files = site_of(live) | {"/sitemap.xml": urlset("/", *live, *dead)}
    [category] = cli.discover(serve(files))["categories"]
    assert (category["content_type"], category["lacks"]) == ("marketing", [])


def scored(section, docs, template="manual", event=0, hints=()):
    return SimpleNamespace(
        in_site=SimpleNamespace(section=section, hints=hints, declared=()),
        template=frozenset([template]),
        scores={"docs": docs, "event": event, "marketing": 1 - docs - event},
    )


def test_a_manuals_pages_without_code_stay_in_the_manual():
    others = [scored("guide", 0.3), scored("company", 0.3), scored("guide", 0.3, "landing")]
    favour_the_manual([*(scored("guide", 0.9) for _ in range(8)), *others])
    assert [each.scores["docs"] > 0.5 for each in others] == [True, False, False]


def test_in_a_manual_an_event_needs_a_time():
    time = SimpleNamespace(source="round_time", content_type="event")
    others = [scored("session", 0.08, event=0.9, hints=hints) for hints in ([], [time])]
    favour_the_manual([*(scored("guide", 0.9) for _ in range(8)), *others])
    assert [max(each.scores, key=each.scores.get) for each in others] == ["docs", "event"]


def test_a_folder_called_current_is_no_version_on_a_site_without_a_manual(cli, serve):
    pages = {f"/accounts/current/{name}": post(name) for name in NAMES}
    assert cli.discover(serve(site_of(pages)))["versions"] == []


def test_one_form_at_many_addresses_gets_no_crawler(cli, serve):
    form = framed("Logowanie", f'<p>{words_for("form", 20)}</p><form><input name="a"><input name="b"></form>')
    pages = {f"/blog/{name}": post(name) for name in NAMES} | {
        f"/wishlist/add/{number}": form for number in range(2)
    }
    site = serve(site_of(pages))
    assert not any("/wishlist/" in path for path in crawled(cli, site, cli.discover(site)["session"]))
