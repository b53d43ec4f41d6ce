"""An outage or a wall is never taken for the site, and a sound site never for an outage."""

import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler_factory.content.page import Page
from crawler_factory.discovery.outages.detector import Detector
from crawler_factory.discovery.outages.fingerprints import fingerprint_of
from crawler_factory.fetching.results import Failure, Redirect, WebPage
from crawler_factory.fetching.visits import Visit
from tests.shop import shop
from tests.sites import Reply, moved, page

SITE = "https://tea.example"
NAMES = ["sencha", "assam", "rooibos", "oolong", "matcha", "chai"]
MENU = "".join(f'<a href="/range/{n}">Range {chr(97 + n % 26) * (n // 26 + 2)}</a>' for n in range(150))
PAUSE = "Wir überarbeiten gerade diesen Bereich und sind in Kürze wieder für Sie da, vielen Dank."
NOTICE = page(title="Wartung", text=PAUSE)
LOGIN = page(title="Connexion", text='<input name="u"><input type="password">')
requests = count(1000)


def framed(title, main):
    return f"<title>{title}</title><body><div>{MENU}</div><div>{main}</div><div>Tea Ltd, Leeds</div>"


def gives(path, html, ends_at=None, **fields):
    url = SITE + (ends_at or path)
    kind = Redirect if "target" in fields else WebPage
    return fingerprint_of(Visit(kind(asked=SITE + path, url=url, **fields), Page(url, html)))


def sound(path):
    words = " ".join(f"{path.rpartition('/')[2]}{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    return gives(path, framed(path.title(), f"<h1>{path.rpartition('/')[2]}</h1><p>{words}</p>"))


def affected(answer, names=NAMES, before=None):
    """The shop's pages give `answer`, beside a sound blog."""
    fingerprints = [answer(f"/shop/{name}", name) for name in names] + [
        sound(f"/blog/{name}") for name in NAMES
    ]
    detector = Detector({SITE}, lambda url: url == f"{SITE}/range", before or {})
    return sorted(
        {url.removeprefix(SITE) for outage in detector.outages(fingerprints) for url in outage.urls}
    )


OUTAGES = {
    "in the frame": lambda path, _: gives(path, framed("Tea", f"<h1>Wartung</h1><p>{PAUSE}</p>")),
    "with an echo, a time and an id": lambda path, _: gives(
        path,
        page(
            title=f"{path} ist offline",
            text=f"{PAUSE} {SITE}{path} um 10:{next(requests) % 60:02}, Nr. f{next(requests)}-ab",
        ),
    ),
    "consent": lambda path, _: gives(
        path, "<title>同意</title><h1>クッキーについて</h1><button>同意して続ける</button>"
    ),
    "login": lambda path, _: gives(path, LOGIN, f"/login?next={path}"),
    "closed login": lambda path, _: fingerprint_of(
        Visit(
            Failure(problem="it failed", asked=SITE + path, url=f"{SITE}/login?next={path}", cause="robots")
        )
    ),
    "busy": lambda path, _: fingerprint_of(
        Visit(Failure(problem="it failed", asked=SITE + path, url=SITE + path, cause="status", status=429))
    ),
    "silent": lambda path, _: fingerprint_of(
        Visit(Failure(problem="it failed", asked=SITE + path, url=SITE + path, cause="timeout"))
    ),
}
SOUND = {
    "variants": lambda path, name: gives(path, page(title="Tin", text=f"{PAUSE} Holds {name}. €4")),
    "short pages": lambda path, name: gives(path, framed("Tea", f"<p>Say {name[::-1]} twice</p>")),
    "pictures": lambda path, name: gives(path, page(title="Photo", text=f'<img src="/{name}.jpg">')),
    "copies of an article": lambda path, _: gives(
        path, page(text=PAUSE, head='<script type="application/ld+json">{"@type": "Article"}</script>')
    ),
    "stubs": lambda path, _: gives(path, page(title="Moved"), target=f"{SITE}/new"),
    "retired to the home page": lambda path, _: gives(path, page(title="Home"), "/"),
    "retired to the section": lambda path, _: gives(path, page(title="Shop"), "/shop/"),
    "retired to a successor": lambda path, _: gives(path, page(title="Range"), "/range"),
    "shells": lambda path, _: gives(path, framed("Tea", '<script src="/app.js"></script>Loading')),
    "translations": lambda _, name: gives(
        f"/{['de', 'fr', 'es', 'it', 'nl', 'pl'][NAMES.index(name)]}/a", NOTICE
    ),
}


@pytest.mark.parametrize("kind", OUTAGES)
def test_a_section_that_is_not_itself_is_an_outage(kind):
    assert affected(OUTAGES[kind]) == sorted(f"/shop/{name}" for name in NAMES)


@pytest.mark.parametrize("kind", SOUND)
def test_like_pages_of_a_sound_site_are_no_outage(kind):
    assert affected(SOUND[kind]) == []


def test_two_pages_are_enough_if_they_differed_before_but_not_if_they_were_only_redesigned():
    before = {SITE + path: sound(path) for path in ("/shop/sencha", "/shop/assam")}

    def under_its_own_heading(path, name):
        return gives(path, page(title=name, text=PAUSE))

    def redesigned(path, name):
        return gives(path, page(title=name, text=" ".join(name + letter for letter in "abcdefghijklmnop")))

    assert affected(under_its_own_heading, NAMES[:2]) == []
    assert affected(under_its_own_heading, NAMES[:2], before) == ["/shop/assam", "/shop/sencha"]
    assert affected(redesigned, NAMES[:2], before) == []


@given(st.lists(st.sampled_from(["<nav>", "<h1>", "</h1>", "<a>", "<frameset>", "<aside>"]) | st.text()))
def test_any_page_at_one_address_is_no_outage(pieces):
    fingerprint = gives("/a", "".join(pieces))
    assert Detector({SITE}, lambda url: False).outages([fingerprint] * 5) == []


def instead(files, answer, under="/"):
    """The site, with its sitemaps intact and the pages under a path replaced."""
    return lambda request: (
        answer(request)
        if request.path.startswith(under) and not request.path.endswith((".xml", ".txt"))
        else files.get(request.path)
    )


def to_login(request):
    return LOGIN if request.path.startswith("/login") else moved(f"/login?next={request.path}", 302)


def outage_gaps(result):
    return [gap for gap in result["gaps"] if gap["kind"] == "outage" and gap["incomplete"]]


def sizes(blueprint):
    return {category["content_type"]: category["url_count"] for category in blueprint["categories"]}


@pytest.mark.parametrize("extent", ["section", "pages", "every path", "login"])
def test_a_discovery_learns_nothing_from_a_notice_and_resumes_to_a_sound_blueprint(cli, serve, extent):
    files = shop()
    site = serve(
        {
            "section": instead(files, lambda _: NOTICE, "/shop/"),
            "pages": instead(files, lambda _: NOTICE),
            "every path": lambda _: NOTICE,
            "login": to_login,
        }[extent]
    )
    found = cli.discover(site, exits=3)
    assert outage_gaps(found)
    assert "Wartung" not in str(found)
    green = {each["content_type"] for each in found["categories"] if each["confidence"] >= 0.85}
    assert "product" not in green if extent == "section" else not green
    assert "was not itself" in cli("build", found["session"], "--dry-run", "--json").stderr
    site.files = files
    assert sizes(cli.json("resume", found["session"])) == sizes(cli.discover(site))


def test_a_rediscovery_in_an_outage_repairs_nothing_and_does_not_spoil_the_next(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    dated = Reply(NOTICE, headers={"Last-Modified": "Fri, 01 Jan 2027 00:00:00 GMT"})
    for outage in (to_login, lambda _: NOTICE, instead(files, lambda _: dated, "/shop/")):
        site.files = outage
        report = cli.json("rediscover", session, exits=3)
        assert (report["complete"], report["repair"]) == (False, [])
        assert outage_gaps(report)
        assert {change["kind"] for change in report["changes"]} == {"unreachable"}
    cli("crawl", session, exits=3)
    site.files = lambda request: (
        Reply(b"", 304) if request.headers["If-Modified-Since"] else files.get(request.path)
    )
    assert cli.json("rediscover", session)["changes"] == []


def test_sitemaps_that_vanish_are_a_gap_and_sitemaps_that_move_are_not(cli, serve):
    files = shop()
    del files["/robots.txt"]
    site = serve(files)
    session = cli.discover(site)["session"]
    site.files = {path: text for path, text in files.items() if not path.endswith(".xml")}
    report = cli.json("rediscover", session, exits=3)
    assert ["vanished" in gap["reason"] for gap in report["gaps"]] == [True]
    for path in [path for path in files if path.endswith(".xml")]:
        site.files[f"/maps{path}"] = re.sub(r"@(/\w+-sitemap.xml)", r"@/maps\1", files[path])
    site.files["/robots.txt"] = "Sitemap: @/maps/sitemap.xml"
    assert cli.json("rediscover", session)["complete"]
