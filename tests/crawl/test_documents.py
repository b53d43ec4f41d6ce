"""PDFs and Office files, from the link to the record."""

import pytest

from crawler_factory import Page, learn_extractor
from crawler_factory.algolia.building import build
from crawler_factory.algolia.calls import wait_until
from crawler_factory.algolia.control import RunControl
from crawler_factory.runtime.local.runner import Unattended, run
from crawler_factory.sandbox.documents import UnreadableDocumentError, document_as_xhtml
from crawler_factory.services.sections import sections_under
from crawler_factory.testing.stand_in.server import StandIn
from tests.documents import docx, pdf
from tests.sites import Reply, page, urlset, words_for

ENGLISH = "This is the price of the tea that is sold with the pot and the cups."
GERMAN = "Der Tee und das Wasser sind nicht mit der Kanne und der Tasse zu kaufen."


def file(body, **headers):
    return Reply(body, headers={"Content-Type": "application/octet-stream", **headers})


def library():
    links = {
        "/f/a.pdf": "Download",
        "/f/b.pdf": "Download Harbour dues for 2025 (PDF, 2 MB)",
        "/f/c.PDF?v=2": "Download",
        "/f/d.docx": "here",
        "/f/scan.pdf": "A scan",
        "/f/locked.pdf": "Locked",
        "/f/broken.docx": "Broken",
        "/f/secret.pdf": "Not for search",
    }
    anchors = "".join(f'<li><a href="{path}">{text}</a></li>' for path, text in links.items())
    return {
        "/": page(title="The library", text=f"{words_for('/')}<ul>{anchors}</ul>"),
        "/sitemap.xml": urlset("/"),
        "/f/a.pdf": file(pdf("Page 1 of 1", ENGLISH, title="Prices of tea &lt; coffee")),
        "/f/b.pdf": file(pdf("Table 4", ENGLISH, "mooring", title="Microsoft Word - dues_v3.doc")),
        "/f/c.PDF?v=2": file(pdf("Winter timetable", ENGLISH, title="c.indd")),
        "/f/d.docx": file(docx("Rules of the mill", ENGLISH, "&lt;script&gt;alert(1)&lt;/script&gt;")),
        "/f/scan.pdf": file(pdf()),
        "/f/locked.pdf": file(pdf(ENGLISH, encrypted=True)),
        "/f/broken.docx": file(b"PK not really"),
        "/f/secret.pdf": file(pdf(ENGLISH), **{"X-Robots-Tag": "noindex"}),
    }


TITLES = {
    "/f/a.pdf": "Prices of tea &lt; coffee",
    "/f/b.pdf": "Harbour dues for 2025",
    "/f/c.PDF?v=2": "Winter timetable",
    "/f/d.docx": "Rules of the mill",
}


def test_documents_that_only_links_lead_to_get_a_category_and_records(cli, serve):
    site = serve(library())
    found = cli.discover(site)
    [category] = [each for each in found["categories"] if each["content_type"] == "document"]
    assert (category["selected"], category["url_count"], category["lacks"]) == (True, 8, [])
    assert sum(row["category"] == "Documents" for row in cli.lines("urls", found["session"])) == 8
    records = {each["url"].removeprefix(site.origin): each for each in cli.lines("crawl", found["session"])}
    del records["/"]
    assert {path: record["title"] for path, record in records.items()} == TITLES
    assert {record["lang"] for record in records.values()} == {"en"}
    assert records["/f/d.docx"]["content"].endswith("<script>alert(1)</script>")
    assert cli.json("search", found["session"], "mooring")[0]["title"] == "Harbour dues for 2025"
    said = cli("crawl", found["session"]).stderr
    assert all(reason in said for reason in ("as a scan has", "is encrypted", "is broken", "noindex"))


def test_the_crawler_at_algolia_makes_the_same_records(cli, serve):
    site = serve(library())
    with cli.job(cli.discover(site)["session"]) as job, StandIn([site.origin]) as algolia:
        [built] = [each for each in build(job, algolia.account).crawlers if each.category == "Documents"]
        assert "pdf" in built.config["actions"][0]["fileTypesToMatch"]
        assert built.proofs and not any(proof.differing_fields for proof in built.proofs)
        RunControl(job.ports, "local", algolia.account).act("crawl", [built.name])
        wait_until(lambda: not algolia.crawlers.by_id[built.id].state["reindexing"], "crawling")
        records = algolia.indices.by_name[built.name].records
        assert {each["url"].removeprefix(site.origin): each["title"] for each in records.values()} == TITLES


def test_a_document_of_a_page_that_was_not_sampled_is_crawled_too(cli, serve):
    posts = {f"/blog/post-{n}": page(title=f"Post {n}", text=words_for(str(n))) for n in range(60)}
    files = library() | posts | {"/sitemap.xml": urlset("/", *posts)}
    site = serve(files)
    session = cli.discover(site)["session"]
    files["/blog/post-7"] = page("/f/new.pdf", title="Post 7", text=words_for("7"))
    files["/f/new.pdf"] = file(pdf("A new leaflet", ENGLISH))
    assert [each["title"] for each in cli.lines("crawl", session)].count("A new leaflet") == 1


def test_a_site_whose_only_document_is_a_scan_gets_a_gap_and_no_category(cli, serve):
    found = cli.discover(serve({"/": page("/scan.pdf", text=words_for("/")), "/scan.pdf": file(pdf())}))
    assert "document" not in [each["content_type"] for each in found["categories"]]
    assert any("as a scan has" in gap["reason"] for gap in found["gaps"])


def test_a_sites_first_documents_are_offered_as_a_repair(cli, serve):
    files = {"/": page(title="The library", text=words_for("/")), "/sitemap.xml": urlset("/")}
    session = cli.discover(serve(files))["session"]
    files |= library()
    changes = cli.json("rediscover", session, "--rate", 1000)["changes"]
    assert "No crawler takes the site's 8 documents." in [change["message"] for change in changes]
    cli("rediscover", session, "--approve")
    assert set(TITLES.values()) <= {each["title"] for each in cli.lines("crawl", session)}
    assert cli.json("rediscover", session, "--rate", 1000)["changes"] == []


def test_documents_keep_to_their_own_category(cli, serve):
    session = cli.discover(serve(library()))["session"]
    assert "cannot share" in cli("review", session, "merge", "Documents", "Pages", exits=2).stderr
    assert "no other" in cli("review", session, "type", "Documents", "article", exits=2).stderr


def test_a_document_is_given_only_so_long():
    with pytest.raises(UnreadableDocumentError, match="took over"):
        document_as_xhtml(pdf(ENGLISH), seconds=0.001)


@pytest.mark.parametrize(
    ("text", "lang"), [(GERMAN, "de"), (ENGLISH, "en"), ("Fe 0.5 Cr 18 Ni 8 steel", None)]
)
def test_a_documents_language_is_told_by_its_words(text, lang):
    extractor = learn_extractor([], "document", languages=["de-DE"])
    [record] = extractor.run(Page("https://example.test/a.pdf", document_as_xhtml(pdf("A heading", text))))
    assert record.get("lang") == lang


def test_the_picture_of_a_site_has_its_documents(serve, new_job):
    job = new_job(serve(library()).origin, job="discover")
    run(job, Unattended())
    assert {each.path: each.categories for each in sections_under(job, "/").sections}["/f/"] == {
        "document": 8
    }
