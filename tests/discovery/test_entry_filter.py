"""The bulk filter must give exactly what judging each URL by itself, with protego, gives."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from protego import Protego

from crawler_factory.core.session import Area
from crawler_factory.discovery.walk.entry_filter import EntryFilter, Filtered
from crawler_factory.fetching.robots import AGENT, Robots, RobotsFile
from crawler_factory.urls.scope import Scope
from crawler_factory.urls.spelling import normalise

ORIGIN = "https://a.example"
PIECES = [
    *"///abA.?&=+,:(;$# ~",
    *("ab", ".."),
    *("é", "字", "%C3%A9", "%c3%a9", "%E9", "%61", "%2F", "%2B", "%20", "%", "%3F", ".png", ".PDF", ".xml"),
    *("utm_source=x", "gclid", "/sitemap-1", "\u00a0", "\\"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
entries = st.builds(
    str.__add__,
    st.sampled_from([f"{ORIGIN}/"] * 6 + ["/", "http://www.a.example/", "https://b.example/"]),
    texts,
)
rules = st.builds(
    lambda verb, parts, end: f"{verb}: /{'*'.join(parts)}{end}",
    st.sampled_from(["Disallow", "Disallow", "Allow"]),
    st.lists(st.lists(st.sampled_from(PIECES), max_size=2).map("".join), min_size=1, max_size=3),
    st.sampled_from(["", "", "$"]),
)


@settings(max_examples=1500)
@example([f"{ORIGIN}/+"], ["Disallow: /%"], "")
@example([f"{ORIGIN}/?map=a.xml"], [], "")
@given(
    st.lists(entries, min_size=1, max_size=25), st.lists(rules, max_size=5), st.sampled_from(["", "", "/a"])
)
def test_bulk_and_single_verdicts_agree(entries, rules, subtree):
    text = "\n".join(["User-agent: other", "Disallow: /", "User-agent: *", *rules])
    robots = Robots(RobotsFile(url=f"{ORIGIN}/robots.txt", status=200, text=text))
    entry_filter = EntryFilter(
        Scope([Area(origin=ORIGIN, path=subtree)]), lambda _: robots, f"{ORIGIN}/sitemap.xml"
    )
    singly = Filtered()
    for entry in entries:
        entry_filter.admit(entry, singly)
    in_bulk = entry_filter.batch("\n".join(map(escape, entries)), Filtered())
    assert (sorted(in_bulk.urls), sorted(in_bulk.lookalikes)) == (
        sorted(singly.urls),
        sorted(singly.lookalikes),
    )
    assert all(Protego.parse(text).can_fetch(url, AGENT) for url in in_bulk.urls)


@settings(max_examples=500)
@given(st.one_of(entries, st.text(max_size=30).map(f"{ORIGIN}/".__add__), st.text(max_size=30)))
def test_normalising_twice_changes_nothing(entry):
    url = normalise(entry, ORIGIN)
    assert url is None or (normalise(url) == url and url.isascii() and url.split() == [url])
    # `urls` puts it between quotes as it is, in JSON and in CSV.
    assert not {*'"\\'} & {*(url or "")}


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("HTTPS://A.Example.:443/x/../%7eb%2f?b=%c3%a9&utm_medium=x&&a#top", f"{ORIGIN}/~b%2F?b=%C3%A9&a"),
        ("https://user:pw@a.example/p;jsessionid=12?", f"{ORIGIN}/p"),
        ("https://a.example/100%", f"{ORIGIN}/100%25"),
        ("https://a.example/caf\udce9", f"{ORIGIN}/caf%E9"),
        ('https://a"b.example/', None),
        ("https://a.example../", None),
        ("https://a.example/docs/..;%6Asessionid=1?a", f"{ORIGIN}/?a"),
        ("https://[::1]:8/", "https://[::1]:8/"),
        pytest.param("https://a.example/" + "é" * 2000, None, id="too long once escaped"),
        ("mailto:me@a.example", None),
    ],
)
def test_one_spelling(given, url):
    assert normalise(given) == url
