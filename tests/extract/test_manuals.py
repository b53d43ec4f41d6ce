"""Manuals and wikis in older markup."""

import pytest

from crawler_factory import learn_extractor
from tests.extract.sample_pages import TOPICS, page, prose


def paragraphs(topic):
    return "".join(f"<p>{text}</p>" for text in prose(topic))


def records_of(body, title="Kettles"):
    sample = page(body, head=f"<title>{title}</title>")
    return learn_extractor([sample], "docs").run(sample)


def test_a_heading_that_every_page_has_above_its_own_is_not_the_title():
    def entry(topic, above=""):
        return page(
            f"{above}<h2>Mending old {topic}</h2>{paragraphs(topic)}", f"<title>Mending old {topic}</title>"
        )

    extractor = learn_extractor([entry(topic) for topic in TOPICS[:3]], "docs")
    records = extractor.run(entry("saddles", above="<h2>The Bench Manual</h2>"))
    assert records[0]["hierarchy"]["lvl1"] == "Mending old saddles"


def test_a_title_of_one_word_wins_over_sections_that_are_headed_by_h1():
    sections = "".join(f"<h1>{name}</h1>{paragraphs(name)}" for name in ("Overview", "Details"))
    records = records_of(f'<div class="big_title">BOIL</div>{sections}', title="BOIL")
    assert records[0]["hierarchy"]["lvl1"] == "BOIL"


def test_a_title_keeps_its_dash_and_its_acronym():
    body = f'<h2 class="title">The <acronym>BS</acronym> kettle — a guide</h2>{paragraphs("kettles")}'
    records = records_of(body, title="The BS kettle — a guide")
    assert {(r["hierarchy"]["lvl1"], r["hierarchy"]["lvl2"]) for r in records} == {
        ("The BS kettle — a guide", None)
    }


def test_text_after_a_note_stays_in_its_section():
    note = f'<div class="note"><h3>Note</h3>{paragraphs("steam")}</div>'
    records = records_of(f'<main><h1>Kettles</h1><h2 id="lids">Lids</h2>{note}{paragraphs("lids")}</main>')
    (record,) = (record for record in records if "on lids" in (record["content"] or ""))
    assert (record["anchor"], record["hierarchy"]["lvl3"]) == ("lids", None)


def test_a_heading_without_an_id_takes_the_nearest_anchor():
    body = (
        f'<main><h1>Kettles</h1><p>{prose("kettles")[0]}<a name="lids"></a>\n'
        f"<h2>Lids</h2>{paragraphs('lids')}<script>let a</script>"
        f"<h3>Knobs</h3>{paragraphs('knobs')}<h2>Spouts</h2>{paragraphs('spouts')}</main>"
    )
    anchors = [record["anchor"] for record in records_of(body) if record["type"] in ("lvl2", "lvl3")]
    assert anchors == ["lids", "lids", None]


def test_a_page_that_is_only_a_table_of_contents_is_still_found():
    contents = '<div class="toc"><a href="a.html">Lids</a></div>'
    records = records_of(f'<div class="navheader">Up</div><h1>Kettles</h1>{contents}')
    assert [record["content"] for record in records] == [None, "Kettles"]


def test_a_wikis_occasional_boxes_are_dropped_though_no_sample_had_them():
    def article(topic, boxes=""):
        ending = '<h2><span id="See_also">See also</span></h2><ul><li><a href="/x">Spouts</a></li></ul>'
        return page(
            f'<h1>{topic}</h1><div class="mw-parser-output">{boxes}{paragraphs(topic)}{ending}</div>'
            '<ul><li id="footer-lastmod">This page was last edited on 20 May 2024.</li></ul>',
            f"<title>{topic} - Bench Wiki</title>",
        )

    extractor = learn_extractor([article(topic) for topic in TOPICS[:4]], "reference")
    boxes = '<div class="ambox">This is a stub.</div><div id="toc">Contents</div><p>\uf17a</p>'
    (record,) = extractor.run(article("hinges", boxes))
    assert record["content"].split("\n") == [*prose("hinges"), "See also", "Spouts"]
    assert record["date"] == "2024-05-20"


def test_the_sign_that_links_a_heading_to_itself_is_not_part_of_it():
    heading = '<h2>Lids in C#<span><a href="#lids" id="lids">#</a></span></h2>'
    last = records_of(f"<main><h1>Kettles</h1>{paragraphs('kettles')}{heading}{paragraphs('lids')}</main>")[
        -1
    ]
    assert (last["hierarchy"]["lvl2"], last["anchor"]) == ("Lids in C#", "lids")


def test_a_page_of_nothing_but_headings_has_them_as_its_text():
    records = records_of("<main><h1>Kettles</h1><h2>Lids</h2><h2>Spouts</h2></main>")
    assert [record["content"] for record in records if record["content"]] == ["Lids\nSpouts"]


def test_an_anchor_may_hold_a_comment_and_stand_before_the_box_that_its_heading_opens():
    anchor = '<a id="{}">\n<!-- -->\n</a>'.format
    body = (
        f"<main><h1>Kettles</h1>{paragraphs('kettles')}{anchor('calls')}<h2>Calls</h2>{paragraphs('calls')}"
        f"{anchor('boil(int)')}<ul><li><h3>boil</h3>{paragraphs('boiling')}</li></ul></main>"
    )
    anchors = [record["anchor"] for record in records_of(body) if record["type"] in ("lvl2", "lvl3")]
    assert anchors == ["calls", "boil(int)"]


def test_a_separator_that_only_a_style_sheet_draws_still_parts_a_name():
    body = f'<main><h1><a href="k.html">Kettle</a><span class="sep"></span>boil</h1>{paragraphs("a")}</main>'
    assert records_of(body, title="Kettle.boil")[0]["hierarchy"]["lvl1"] == "Kettle boil"


def last_text(make, unseen):
    """The text of a page made with `unseen`, by an extractor learnt from pages made without it."""
    extractor = learn_extractor([make(topic) for topic in TOPICS[:4]], "docs")
    return "\n".join(filter(None, (record["content"] for record in extractor.run(make("saddles", unseen)))))


@pytest.mark.parametrize(
    "box",
    [
        '<div class="arguments"><h4 id="arguments">Arguments</h4><div>{}</div></div>',
        '<div class="arguments"><dl><dt>self</dt><dd>{}</dd></dl></div>',
        '<p>Obsolete. <span class="obsoleteComment">{}</span></p>',
    ],
)
def test_a_part_of_an_entry_is_kept_though_the_samples_all_say_the_same_in_it(box):
    def entry(topic, words="The object that the call works on, which its caller still owns."):
        return page(f"<main><h1>{topic}</h1>{paragraphs(topic)}{box.format(words)}</main>")

    assert "How long to wait." in last_text(entry, "How long to wait.")


def test_the_menu_column_of_a_layout_of_tables_is_dropped():
    menu = "".join(f'<li><a href="/{topic}.html">All about {topic}</a></li>' for topic in TOPICS * 2)

    def entry(topic, table=""):
        text = f"<h1>{topic}</h1>{paragraphs(topic)}{table}"
        return page(f'<table><tr><td width="180"><ul>{menu}</ul></td><td>{text}</td></tr></table>')

    text = last_text(entry, '<table><tr><td width="180">Two litres</td></tr></table>')
    assert text.split("\n") == [*prose("saddles"), "Two litres"]


def test_the_open_chapter_of_the_side_bar_is_the_top_of_the_hierarchy():
    chapters = (
        '<nav><ul><li class="toctree-l1"><a href="/garden">Garden</a></li>'
        '<li class="toctree-l1 current"><a href="/kitchen">Kitchen</a></li></ul></nav>'
    )
    records = records_of(f"{chapters}<main><h1>Kettles</h1>{paragraphs('kettles')}</main>")
    assert records[0]["hierarchy"]["lvl0"] == "Kitchen"


def test_a_wikis_page_name_and_file_note_are_not_its_text():
    sample = page(
        '<div class="dokuwiki"><main><div class="pageId">home:kettles</div><h1>Kettles</h1>'
        f'{paragraphs("kettles")}<div class="docInfo">Last modified 2024/05/20</div></main></div>'
    )
    (record,) = learn_extractor([sample], "reference").run(sample)
    assert record["content"].split("\n") == prose("kettles")


def test_a_self_closed_anchor_is_not_taken_for_that_of_the_next_heading():
    body = (
        f'<main><h1>Kettles</h1><div><p><a id="sizes"/>Table 1</p>{paragraphs("sizes")}</div>\n'
        f'<div><h2><a id="lids"/>Lids</h2></div>{paragraphs("lids")}</main>'
    )
    assert [record["anchor"] for record in records_of(body) if record["type"] == "lvl2"] == ["lids"]


def test_an_entry_outside_any_list_opens_a_section():
    records = records_of(f'<h1>Kettles</h1><dt id="boil">boil()</dt>{paragraphs("kettles")}')
    assert (records[-1]["hierarchy"]["lvl2"], records[-1]["anchor"]) == ("boil()", "boil")


def test_a_long_site_name_is_taken_off_the_title():
    name = "The Bench and Bellows School of Kettle Mending"
    head = f'<title>Rivets – {name}</title><meta property="og:site_name" content="{name}">'
    sample = page(paragraphs("rivets"), head=head)
    assert learn_extractor([sample], "person").run(sample)[0]["title"] == "Rivets"


def test_the_first_numbered_section_is_not_the_title_on_a_page_of_another_template():
    def entry(topic):
        return page(f"<h1>Old {topic}</h1>{paragraphs(topic)}", "<title>Mending things</title>")

    extractor = learn_extractor([entry("kettles")], "docs")
    sections = f"<h1>1. Overview</h1>{paragraphs('lids')}<h1>2. Details</h1>{paragraphs('steam')}"
    [first, *_] = extractor.run(page(sections, "<title>Kettle lids</title>"))
    assert first["hierarchy"]["lvl1"] == "Kettle lids"
    [first, *_] = extractor.run(page(f"<h1>1. Spouts</h1>{paragraphs('lids')}", "<title>Kettle lids</title>"))
    assert first["hierarchy"]["lvl1"] == "1. Spouts"


@pytest.mark.parametrize(
    ("entry", "is_an_entry"),
    [
        ('<a name="{0}"></a><p><b>{0}(X)</b></p><p>{1}', True),
        ('<dl><a name="{0}"></a><dt><p><b>{0}(X)</b></dt><dd>{1}</dd></dl>', True),
        ('<a name="{0}"></a><p>{0}(X)</p><p>{1}</p>', False),
    ],
)
def test_a_bold_line_after_a_named_anchor_is_an_entry(entry, is_an_entry):
    entries = "".join(entry.format(topic, prose(topic)[0]) for topic in TOPICS[:3])
    records = records_of(f"<main><h1>Kettles</h1>{entries}</main>")
    found = [(each["anchor"], each["hierarchy"]["lvl2"]) for each in records if each["type"] == "lvl2"]
    assert found == ([(topic, f"{topic}(X)") for topic in TOPICS[:3]] if is_an_entry else [])
