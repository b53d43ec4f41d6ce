"""What is kept of a page's text, and what is left out."""

from crawler_factory import Page, learn_extractor
from tests.extract.sample_pages import TOPICS, page, prose


def story(topic, insert=""):
    paragraphs = [f"<p>{text}</p>" for text in prose(topic, 12)]
    text = "".join([*paragraphs[:6], insert, *paragraphs[6:]])
    return page(f'<h1>All about {topic}</h1><div class="story">{text}</div>', path=f"/{topic}")


def learnt_from(insert):
    return learn_extractor([story(topic, insert.format(topic)) for topic in TOPICS[:3]], "article")


def unseen_text(extractor, insert):
    return extractor.run(story("saddles", insert.format("saddles")))[0]["content"].split("\n")


def test_a_teaser_that_reads_like_prose_is_left_out():
    teaser = """<div class="promo"><a href="/more"><img src="/more.png"><div>Forty owners speak</div></a>
        <p class="blurb">Last spring we asked forty owners of {} what they would buy again,
        and most of them surprised us with the answers that they gave.</p></div>"""
    assert unseen_text(learnt_from(teaser), teaser) == prose("saddles", 12)


LINKS = "".join(
    f'<a href="/{n}"><img src="/{n}.png"><div>More on {{0}}, part {n}</div></a>' for n in range(8)
)


def test_a_box_with_only_hashed_classes_is_dropped_by_its_place():
    box = f'<div class="sc-1n1mfdd-1 lcucot">{LINKS}</div>'
    extractor = learnt_from(box)
    assert unseen_text(extractor, box) == prose("saddles", 12)
    assert "lcucot" not in extractor.source


def test_a_box_is_dropped_by_its_data_attribute():
    box = f'<div class="css-1x9k2q" data-module="outlinks">{LINKS}</div>'
    extractor = learn_extractor([story("kettles", box.format("kettles"))], "article")
    assert unseen_text(extractor, box) == prose("saddles", 12)


def test_a_class_of_body_text_is_kept_though_the_samples_use_it_only_for_a_notice():
    notice = '<p class="body-copy">We weigh every piece twice, and nobody pays us for what we say of it.</p>'
    own = '<p class="body-copy">The stirrups of these {} were the first part to give way.</p>'
    assert "The stirrups of these saddles were the first part to give way." in unseen_text(
        learnt_from(notice), own
    )


def test_a_long_paragraph_is_kept_once_and_a_short_one_each_time():
    sample = story("kettles", f"<p>{prose('kettles')[0]}</p><p>It held.</p><p>It held.</p>")
    lines = learn_extractor([story("ladders")], "article").run(sample)[0]["content"].split("\n")
    assert (lines.count(prose("kettles")[0]), lines.count("It held.")) == (1, 2)


def test_a_tip_in_an_article_is_kept_where_other_asides_are_dropped():
    def story(topic, asides=""):
        text = "".join(f"<p>{line}</p>" for line in prose(topic))
        return page(f"<article><h1>{topic}</h1>{text}{asides}</article>")

    extractor = learn_extractor([story(topic) for topic in TOPICS[:3]], "article")
    asides = '<aside class="admonition"><p>Oil it first.</p></aside><aside><p>Read on.</p></aside>'
    (record,) = extractor.run(story("saddles", asides))
    assert record["content"].split("\n") == [*prose("saddles"), "Oil it first."]


def test_a_heading_with_the_id_content_is_not_taken_for_the_root():
    page = Page("https://a.example/", '<h1>Start</h1><p>One.</p><h2 id="content">Content</h2><p>Two.</p>')
    assert learn_extractor([], "article").run(page)[0]["content"] == "One.\nContent\nTwo."
