import gzip
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from crawler_factory.discovery.walk.sitemap_parser import HEAD_BYTES, SitemapReader, unescape
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.inflate import inflated
from tests.sites import NAMESPACE, index, urlset

A, B = "https://a.example/a", "https://a.example/b"
AB = urlset(A, B)


def read(data, step=1 << 20):
    """Pages, sitemaps, and the cause if the file was damaged."""
    data = data.encode() if isinstance(data, str) else data
    chunks = inflated((data[at : at + step] for at in range(0, len(data), step)), 1 << 26)
    pages, sitemaps, cause = [], [], None
    try:
        for entries in SitemapReader(chunks, batch_characters=step):
            pages += [unescape(entry).strip() for entry in entries.pages]
            sitemaps += [unescape(entry).strip() for entry in entries.sitemaps]
    except FetchError as error:
        cause = error.cause
    return pages, sitemaps, cause


WRITTEN_BADLY = {
    "a byte order mark and blank lines": "\ufeff\n\n" + AB,
    "a PHP warning first": "<br />\n<b>Warning</b>: headers already sent<br />\n" + AB,
    "a whole error page first": "<html><body>Notice</body></html>" + AB,
    "UTF-16": AB.replace("UTF-8", "UTF-16").encode("utf-16"),
    "UTF-16 with no mark": AB.replace("UTF-8", "UTF-16").encode("utf-16-le"),
    "UTF-8 that says it is UTF-16": AB.replace("UTF-8", "utf-16"),
    "gzipped three times": gzip.compress(gzip.compress(gzip.compress(AB.encode()))),
    "two gzip members and a comment": gzip.compress(AB[:99].encode())
    + gzip.compress(AB[99:].encode())
    + b"<!-- -->",
    "nested and without a namespace": f"<urlset><urlset><url><loc>{A}</loc></url></urlset>"
    f"<url><loc>{B}</loc></url></urlset>",
    "prefixed": AB.replace("<url", "<s:url")
    .replace("</url", "</s:url")
    .replace("<loc", "<s:loc")
    .replace("</loc", "</s:loc"),
    "in capitals": AB.replace("urlset", "URLSET").replace("url>", "URL>").replace("loc>", "LOC>"),
    "attributes and spaces in tags": AB.replace("<loc>", '<loc xml:lang="en" >').replace(
        "</loc>", "</loc\n>"
    ),
    "a comment inside a loc": AB.replace("/a<", "/<!-- </url> -->a<"),
    "a record in a comment": AB.replace("</urlset>", "<!-- <url><loc>/old</loc></url> --></urlset>"),
    "a root in a comment": "<!-- <sitemapindex> -->" + AB,
    "CDATA": AB.replace(A, f"<![CDATA[ {A} ]]>"),
    "a comment's start inside CDATA": AB.replace("</loc>", "</loc><title><![CDATA[ <!-- ]]></title>"),
    "two locs in a record": f"<urlset><url><loc>{A}</loc><loc>{B}</loc></url></urlset>",
    "a record with no loc": AB.replace("<url>", "<url><lastmod>2020</lastmod></url><url>"),
    "a record that is only text": AB.replace(f"<loc>{B}</loc>", B),
    "images": AB.replace("</loc>", "</loc><image:image><image:loc>/photo</image:loc></image:image>"),
    "unprefixed images": AB.replace("</loc>", '</loc><image xmlns="x"><loc>/photo</loc></image>'),
    "text with a title": f"\ufeff# Our pages\r\n{A}\r\n\r\n  {B}",
    "RSS": f"<rss><channel><link>/</link><item><link>{A}</link></item>"
    f"<item><link><![CDATA[{B}]]></link></item></channel></rss>",
    "Atom": f'<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="{A}"/></entry>'
    f'<entry><link href="{B}" rel="alternate"/></entry></feed>',
}


@pytest.mark.parametrize("step", [1, 7, 1 << 20])
@pytest.mark.parametrize("data", WRITTEN_BADLY.values(), ids=WRITTEN_BADLY)
def test_faults_cost_no_url_however_the_bytes_arrive(data, step, monkeypatch):
    monkeypatch.setattr(
        "crawler_factory.discovery.walk.sitemap_parser.HEAD_BYTES", HEAD_BYTES if step > 1 else 400
    )
    pages, sitemaps, cause = read(data, step)
    assert (sorted(pages), sitemaps, cause) == ([A, B], [], None)


def test_entities_are_read_only_with_their_semicolon():
    pages, _, _ = read(
        urlset(f"{A}?x=1&copy=2&amp;y=&#51;", f"{A}&Acirc;&nosuch;", f"<![CDATA[{A}?a&amp;]]>")
    )
    assert pages == [f"{A}?x=1&copy=2&y=3", f"{A}Â&nosuch;", f"{A}?a&amp;"]


def test_an_index_may_mix_its_kinds_of_record():
    mixed = index(A).replace(
        "</sitemapindex>", f"<sitemap>{B}</sitemap><url><loc>{B}/page</loc></url></sitemapindex>"
    )
    assert read(mixed) == ([f"{B}/page"], [A, B], None)


@pytest.mark.parametrize(
    "data", ["", "Not found", "{}", "<!doctype html><pre><urlset></urlset></pre>", b"\0\xff" * 9]
)
def test_what_is_no_sitemap_is_not_an_empty_one(data):
    assert read(data) == ([], [], "not_a_sitemap")


def test_entities_that_a_file_defines_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY l{n + 1} "{f"&l{n};" * 10}">' for n in range(9))
    outside = f'<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}">'
    head = f'<!DOCTYPE urlset [<!ENTITY l0 "ha">{laughs}{outside}]>'
    assert read(head + urlset(f"{A}/&l9;", f"{A}/&file;", B)) == ([B], [], "not_a_sitemap")


@pytest.mark.parametrize("filler", [" ", "<", "<!--", "<![CDATA[", "<loc>", "<sitemap>", "<image>", "<loc "])
def test_a_record_without_end_is_cut(filler):
    assert read(AB.removesuffix("</urlset>") + filler * (6_000_000 // len(filler))) == (
        [A, B],
        [],
        "too_large",
    )


locs = st.lists(st.text("ab/&<>;#=é字'\"-!]", min_size=1, max_size=12).map(f"{A}/".__add__), max_size=12)


@given(
    locs, st.sampled_from(["utf-8", "utf-16", "shift_jis", "iso-8859-1"]), st.integers(1, 300), st.booleans()
)
def test_well_formed_files_read_as_lxml_reads_them(urls, encoding, step, cdata):
    def written(url):
        return f"<![CDATA[{url}]]>" if cdata and "]]>" not in url and url.isascii() else escape(url)

    records = "".join(f"<url><!-- c --><loc>{written(url)}</loc><priority>1</priority></url>" for url in urls)
    padding = " " * HEAD_BYTES  # Or all of it would arrive in the first read.
    xml = f'<?xml version="1.0" encoding="{encoding}"?><urlset {NAMESPACE}>{padding}{records}</urlset>'
    data = xml.encode(encoding, "xmlcharrefreplace")
    assert read(data, step) == ([loc.text for loc in etree.fromstring(data).iter("{*}loc")], [], None)


@given(st.integers(150, 900), st.booleans())
def test_a_file_that_is_cut_short_says_so_and_gives_no_cut_url(length, zipped):
    urls = [f"{A}/{n * 7919}" for n in range(200)]
    data = gzip.compress(urlset(*urls).encode()) if zipped else urlset(*urls).encode()
    pages, _, cause = read(data[: min(length + 200 * zipped, len(data) - 9)])
    assert (pages, cause) == (urls[: len(pages)], "broken")
