import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory import learn_extractor
from crawler_factory.extract.trial import problem_with, try_extractor
from tests.extract.sample_pages import page, post

MANUAL = """<nav>Contents</nav><main>
<section id="kettle"><h1>Kettle<a class="headerlink" href="#kettle">¶</a></h1><p>Boils water.</p>
  <section id="use"><span id="old-name"></span><h2>Use</h2><p>Fill it.</p>
    <dl><dt id="kettle.boil">boil(<em>litres</em>)</dt><dd><p>Starts it.</p></dd></dl>
  </section>
  <h2 id="care">Care</h2><pre>descale --monthly</pre>
</section></main>"""


def test_docs_give_docsearch_records_with_anchors():
    head = """<meta name="docsearch:version" content="2.0,latest">
        <meta name="docsearch:docusaurus_tag" content="d">"""
    manual = page(MANUAL, head)
    records = learn_extractor([manual], "docs").run(manual)
    assert [(r["type"], r["anchor"], r["content"] or r["hierarchy"][r["type"]]) for r in records] == [
        ("lvl1", None, "Kettle"),
        ("content", None, "Boils water."),
        ("lvl2", "use", "Use"),
        ("content", "use", "Fill it."),
        ("lvl3", "kettle.boil", "boil(litres)"),
        ("content", "kettle.boil", "Starts it."),
        ("lvl2", "care", "Care"),
        ("content", "care", "descale --monthly"),
    ]
    entry = records[5]
    assert entry["url"] == "https://example.test/page#kettle.boil"
    assert list(entry["hierarchy"].values())[:5] == ["Documentation", "Kettle", "Use", "boil(litres)", None]
    assert (entry["lang"], entry["version"], entry["docusaurus_tag"]) == ("en", ["2.0", "latest"], "d")


@pytest.mark.parametrize("count", [500, 2_000])
def test_a_huge_manual_page_is_aggregated_and_loses_no_text(count):
    entries = "".join(f'<h2 id="e{n}">Entry {n}</h2><p>Does thing {n}.</p>' for n in range(count))
    records = learn_extractor([], "docs").run(page(f"<main><h1>Reference</h1>{entries}</main>"))
    assert problem_with(records) is None
    assert sum((record["content"] or "").count("Does thing") for record in records) == count


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.text('ab "\\é茶。😀', min_size=1, max_size=30), st.sampled_from(["legal", "docs"]))
def test_long_text_is_split_in_order_within_the_limit(unit, content_type):
    text = f"x{unit}" * (30_000 // len(unit))
    long_page = page(f"<h1>{'題' * 900}</h1><main><p>{text}</p></main>")
    records = learn_extractor([], content_type).run(long_page)
    assert problem_with(records) is None
    assert "".join(record["content"] or "" for record in records).replace(" ", "") == text.replace(" ", "")


def test_a_trial_reports_each_field():
    extractor = learn_extractor([post("kettles"), post("ladders")], "article")
    trial = try_extractor(extractor, [post("saddles"), post("lanterns", date="soon")])
    date = next(field for field in trial.fields if field.name == "date")
    assert trial.passed
    assert (date.type, date.sample, date.fill_rate) == ("date", "2024-03-05", 0.5)
    assert "text of .date" in date.source
    assert trial.pages[0].record["content"].endswith("…")


@pytest.mark.parametrize(
    ("records", "problem"),
    [
        ("missing", "ReferenceError"),
        ("[]", "no records"),
        ("[{ content: 'a' }]", "no title"),
        ("[{ title: 'a' }]", "no text"),
        ("[{ title: 'a', content: '茶'.repeat(3400) }]", "over the limit of 10,000"),
        ("Array.from({ length: 751 }, (_, n) => ({ n }))", "751 records"),
        ("[{ title: 'a' }, { title: 'a' }]", "duplicate records"),
    ],
)
def test_a_trial_names_the_problem(records, problem):
    edited = learn_extractor([], "legal").model_copy(update={"hand_written": f"() => {records}"})
    trial = try_extractor(edited, [post("kettles")])
    assert not trial.passed
    assert problem in trial.pages[0].problem
