"""What our crawl leaves out, the extractors that go to Algolia leave out too."""

from crawler_factory import Page
from crawler_factory.sandbox import run_extractor
from tests.discovery.test_unfamiliar_sites import NAMES, framed, post, site_of
from tests.sites import Reply

MISSING = framed("Nie ma", "<p>Szukana strona nie istnieje, ale zapraszamy na inne.</p>")
ORIGINALS = {f"/en/blog/{name}": post(name, "en") for name in NAMES}
COPIES = {f"/de/blog/{name}": post(name, "en") for name in NAMES[1:]}


def extractor_at_algolia(cli, serve, pages, missing=None):
    """A function that says whether a page would get records there."""
    files = site_of(pages) | {"/robots.txt": Reply(status=404)}
    site = serve(lambda request: files.get(request.path) or (missing if "/blog/" in request.path else None))
    session = cli.discover(site)["session"]
    cli("crawl", session)
    crawlers = cli.json("build", session, "--dry-run")
    [source] = {
        action["recordExtractor"]["source"]
        for crawler in crawlers
        for action in crawler["config"]["actions"]
        if action["name"].startswith("article")
    }

    def gives_records(path, html):
        page = Page(site.origin + path, html)
        return bool(run_extractor(source, page.url, page.text))

    return gives_records


def test_untranslated_copies_and_missing_pages_are_skipped_until_they_are_written(cli, serve):
    pages = ORIGINALS | COPIES | {"/de/blog/brzoza": post("in German", "de"), "/en/blog/gone": MISSING}
    gives_records = extractor_at_algolia(cli, serve, pages, MISSING)
    assert gives_records("/en/blog/klon", post("klon", "en"))
    assert not gives_records("/de/blog/klon", post("klon", "en"))
    assert gives_records("/de/blog/klon", post("klon in German", "de"))
    assert not gives_records("/en/blog/gone-tomorrow", MISSING)
    assert gives_records("/en/blog/gone", post("back again", "en"))


def test_nothing_is_skipped_on_a_site_whose_translations_declare_the_wrong_language(cli, serve):
    gives_records = extractor_at_algolia(cli, serve, ORIGINALS | COPIES)
    assert gives_records("/de/blog/klon", post("klon in German", "en"))


def test_a_real_page_that_stands_in_for_missing_ones_keeps_its_records(cli, serve):
    home = site_of(ORIGINALS)["/"]
    gives_records = extractor_at_algolia(cli, serve, ORIGINALS | {"/en/blog/gone": home}, home)
    assert gives_records("/", home)
