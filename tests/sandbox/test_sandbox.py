import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from crawler_factory.content import Page
from crawler_factory.core.errors import ExtractorError
from crawler_factory.sandbox.calls import BUNDLE, WORKER, match_globs, run_extractor, run_generated_extractor

URL = "https://example.test/a?b=1"
HEADING = "({ url, $ }) => [{ path: url.pathname, heading: $('h1').text() }]"


def heading_of(text):
    return run_extractor(HEADING, URL, f"<h1>{text}</h1>")[0]["heading"]


def test_an_extractor_gets_a_url_and_cheerio():
    assert run_extractor(HEADING + ";", URL, "<h1>Tea &amp; 茶") == [{"path": "/a", "heading": "Tea & 茶"}]


def test_base64_works_as_in_a_browser():
    source = (
        "() => [{ there: btoa('t\\xe9a\\0'), back: atob(' dOlh AA'), long: atob('A'.repeat(4e5)).length }]"
    )
    assert run_extractor(source, URL, "") == [{"there": "dOlhAA==", "back": "téa\0", "long": 300_000}]


@pytest.mark.parametrize(
    ("statement", "seconds", "message"),
    [
        ("null.length;", 20, "line 3: TypeError"),
        ("throw 'no';", 20, "line 3: no"),
        ("const = 1;", 20, "line 3: SyntaxError"),
        ("while (true) {}", 0.5, "more than 0.5 seconds and was stopped at line 3"),
        ("/(a+)+$/.test('a'.repeat(60) + 'b');", 0.5, "stopped at line 3"),
        ("for (;;) kept.push(new Array(1e5).fill(1.5));", 60, "memory and was stopped at line 3"),
        pytest.param(
            "for (let i = 0; i < 40; i++) kept.push(new Uint8Array(1e8));",
            60,
            "line 3: RangeError",
            marks=pytest.mark.skipif("sys.platform != 'linux'"),
        ),
        ("Promise.resolve().then(() => { for (;;) {} });", 0.5, "more than 0.5 seconds"),
        ("return 7;", 20, "must return an array of objects"),
        ("kept.push({ size: 1n });", 20, "BigInt"),
        ("Array.prototype.toJSON = () => 'x';", 20, "changed how JavaScript writes JSON"),
        ("Object.prototype.toJSON = () => undefined;", 20, "changed how JavaScript writes JSON"),
    ],
)
def test_a_broken_extractor_is_stopped_and_the_next_call_works(statement, seconds, message):
    source = f"() => {{\n  const kept = [];\n  {statement}\n  return kept;\n}}"
    with pytest.raises(ExtractorError, match=message):
        run_extractor(source, URL, "", seconds=seconds)
    assert heading_of("still here") == "still here"


def test_there_is_no_way_to_the_network_or_files():
    source = (
        "() => [{ found: ['fetch', 'require', 'process', 'XMLHttpRequest'].filter(n => n in globalThis) }]"
    )
    assert run_extractor(source, URL, "") == [{"found": []}]


def test_one_extractor_cannot_change_what_another_sees():
    run_extractor(
        "({ $ }) => { $.prototype.text = () => 'spoilt'; globalThis.left = 1; return []; }", URL, ""
    )
    assert run_extractor("() => [{ left: typeof left }]", URL, "") == [{"left": "undefined"}]
    assert heading_of("clean") == "clean"


def test_threads_get_their_own_answers():
    texts = [f"page {number}" for number in range(20)]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(heading_of, texts)) == texts


def test_a_forked_process_starts_its_own_sandbox():
    heading_of("before")
    if (child := os.fork()) == 0:
        try:
            os._exit(heading_of("forked") != "forked")
        finally:
            os._exit(2)
    assert heading_of("parent") == "parent"
    assert os.waitpid(child, 0)[1] == 0


def test_globs_match_as_in_the_crawler():
    patterns = ["https://a.test/blog/**", "https://a.test/{en,fr}/*", "https://a.test/*"]
    urls = ["https://a.test/blog", "https://a.test/fr/x/", "https://a.test/blog/.net/a"]
    assert match_globs(patterns, urls) == [[0, 2], [1], []]


def test_a_child_whose_parent_dies_before_its_answer_ends():
    request = {"function": "matchGlobs", "realm": None, "seconds": 5}
    pipe = subprocess.PIPE
    child = subprocess.Popen([sys.executable, "-P", WORKER, BUNDLE], stdin=pipe, stdout=pipe, text=True)
    child.stdout.close()
    try:
        print(json.dumps(request), '[["*"], ["a"]]', sep="\n", file=child.stdin, flush=True)
        assert child.wait(timeout=30) == 0
    finally:
        child.kill()
        child.stdin.close()


PIECES = [
    *("<p>", "</p>", "<b class='a b'>", "</b>", "<table>", "<td>", "<li id=x>", "<template>", "</template>"),
    *(
        "<svg><a>",
        "</svg>",
        "<script>1<2&amp;</script>",
        "<textarea>",
        "<br>",
        "<!-- <p> -->",
        '<h1 a="\'>">',
    ),
    *("&amp;lt;", "&nbsp;", "<", "tea ", "<pre>x", "<iframe>", "<i data-é>"),
]
READS_ALL = """({ $ }) => ["*", "p", ".a", "#x, td", "b > *", "[a]", "p:first"].map((selector) => ({
  found: $(selector).toArray().map((node) => [node.name, node.attribs, node.parent.name, $(node).text()]),
}))"""


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_quick_way_for_generated_extractors_sees_what_cheerio_sees(markup):
    tidy = Page(URL, markup).tree.html
    assume(Page(URL, tidy).tree.html == tidy)  # Some mended trees cannot be written as HTML.
    assert run_generated_extractor(READS_ALL, URL, tidy) == run_extractor(READS_ALL, URL, tidy)
