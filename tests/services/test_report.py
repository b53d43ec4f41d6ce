import csv
import io
from datetime import date

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler_factory.core.errors import UsageError
from crawler_factory.services.report.checklists import Checklists, Item
from crawler_factory.services.report.gather import manifest_of
from crawler_factory.services.report.listed import Listed
from crawler_factory.services.report.manifest import SampledPage
from crawler_factory.services.report.sections import quality_of
from tests.sites import Reply, page, urlset

LISTED = ["/", "/about", "/tags/strategy", "/files/Annual_Report_2025.pdf"]
JOBS = "http://127.0.0.2:9/jobs"
MENU = f'<nav><a href="{JOBS}">Careers</a><a href="/about">=1+1</a><a href="/tags/strategy">Tags</a></nav>'


def company(request):
    files = {
        "/robots.txt": "User-agent: *\nDisallow: /ir\nSitemap: @/sitemap.xml",
        "/sitemap.xml": urlset(*LISTED),
        "/": page("/about", text="We report our gender pay gap.").replace("<main>", f"{MENU}<main>"),
        "/about": page(title="&lt;script&gt;x()&lt;/script&gt;", text="Tea is grown here. " * 120),
        "/tags/strategy": page(title="Tagged"),
        "/contact": page(title="Write to us", text="Our office is open on weekdays."),
        "/esg": Reply(status=400),
    }
    if request.path.endswith((".xml", ".txt", ".gz", ".json")):
        return files.get(request.path)
    return files.get(request.path) or page(title="Sorry", text=f"We have nothing at {request.path} today.")


def test_a_report_says_what_it_found_and_how(cli, serve):
    site = serve(company)
    session = cli.discover(site)["session"]
    manifest = cli.json("report", session)
    found = {
        each["name"]: (each["state"], each["decided_by"])
        for each in manifest["documents"] + manifest["concepts"]
    }
    expected = {
        "About": ("found", "inventory"),
        "Annual report": ("found", "inventory"),
        "Careers": ("external", "text"),
        "Contact": ("found", "probe"),
        "Gender pay gap report": ("mentioned", "text"),
        "Strategy": ("absent", "text"),
        "Investors": ("not_assessed", None),
        "Sustainability": ("not_assessed", None),
    }
    assert {name: found[name] for name in expected} == expected
    assert "/ir" not in site.paths
    qualities = {each["path"]: each["quality"] for each in manifest["sections"]}
    assert (qualities["/about"], qualities["/files"]) == ("present", "documents_only")

    cli("report", session, "--out", "report.html")
    html = (cli.folder / "report.html").read_text()
    assert "&lt;script&gt;x()" in html
    assert not LexborHTMLParser(html).css("script, link, [src]")
    (cli.folder / "mine.html").write_text("mine")
    cli("report", session, "--out", "mine.html", exits=1)
    assert (cli.folder / "mine.html").read_text() == "mine"

    sheet = cli("urls", session, "--csv", encoding="utf-8-sig").stdout
    rows = {row["url"]: row for row in csv.DictReader(io.StringIO(sheet))}
    assert rows[f"{site.origin}/about"]["menu_label"] == "'=1+1"
    with cli.serving() as start:
        api = f"{start()}/api/sessions/{session}"
        assert httpx.get(f"{api}/report-page", timeout=30, trust_env=False).json() == {"html": html}

    with cli.job(session) as job:
        job.update(transport="none")
        item = {"name": "Shop", "slugs": ["shop"], "paths": ["/a", "/b", "/c"], "phrases": ["shop"]}
        assert manifest_of(job, Checklists(concepts=[item])).concepts[0].state == "not_assessed"


@pytest.mark.parametrize(
    ("path", "is_found"),
    [("/über-uns", True), ("/de/über_Uns.html", True), ("/über%20uns-2024/", True), ("/tag/über-uns", False)],
)
def test_a_slug_is_found_in_its_usual_spellings(cli, serve, path, is_found):
    job = cli.job(cli.discover(serve({"/": page(), "/sitemap.xml": urlset("/", path)}))["session"])
    item = Item(name="Us", slugs=["über-uns"], paths=["/a", "/b", "/c"], phrases=["wir"])
    assert bool(Listed(job, Checklists(concepts=[item])).page(item)) == is_found


def test_with_low_coverage_nothing_is_absent(cli, serve):
    manifest = cli.json("report", cli.discover(serve({"/": page(), "/sitemap.xml": urlset("/")}))["session"])
    assert manifest["coverage"]["level"] == "low"
    assert {each["state"] for each in manifest["concepts"]} == {"not_assessed"}


@pytest.mark.parametrize(
    ("words", "dated", "quality"),
    [(400, None, "present"), (200, None, "brief"), (199, None, "thin"), (900, date(2024, 6, 1), "stale")],
)
def test_quality(words, dated, quality):
    sample = SampledPage(url="/", title="", words=words, headings=2, dated=dated)
    assert quality_of([sample], date(2026, 1, 1)) == quality


def test_a_faulty_checklist_is_named(tmp_path):
    (file := tmp_path / "mine.toml").write_text('[[concepts]]\nname = "Shop"')
    with pytest.raises(UsageError, match=r"concepts\.0\.slugs"):
        Checklists.read(file)


def test_own_checklists_are_read_as_pasted_and_find_what_only_the_crawl_has_read(cli, serve):
    files = {f"/notes/n{n}": page(title=f"Note {n}", text=f"Note {n} is on tea. " * 60) for n in range(60)}
    site = serve(files | {"/sitemap.xml": urlset(*files)})
    session = cli.discover(site)["session"]
    unread = next(path for path in files if path not in {request.path for request in site.requests})
    site.files[unread] = page(title="Rare", text="Alles über uns. " * 60)
    own = cli.folder / "own.toml"
    own.write_text("")
    assert "no [[concepts]]" in cli("report", session, "--checklists", own, exits=2).stderr
    item = 'name = "Us"\nslugs = ["wir"]\npaths = ["/a", "/b", "/c"]\nphrases = ["U\u0308ber\u00a0uns"]'
    own.write_text(f"[[concepts]]\n{item}", "utf-8")
    cli("crawl", session)
    [found] = cli.json("report", session, "--checklists", own)["concepts"]
    assert (found["state"], found["url"]) == ("mentioned", site.origin + unread)
