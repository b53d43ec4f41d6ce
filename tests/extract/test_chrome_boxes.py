"""Small boxes that are no content, on pages so long that they weigh nothing."""

from crawler_factory import learn_extractor
from crawler_factory.content import run_hash
from crawler_factory.extract import KnownText
from tests.extract.sample_pages import TOPICS, page, prose

PARTS = ("Choosing", "Cleaning", "Mending")


def guide(topic, box):
    sections = "".join(
        f'<h2 id="{part}">{part} {topic}</h2><p>{"</p><p>".join(prose(f"{part} {topic}", 40))}</p>'
        for part in PARTS
    )
    body = f'<div id="content"><h1>On {topic}</h1>{box.format(topic=topic)}{sections}</div>'
    return page(body, path=f"/en/{topic}.html")


def text_of_an_unseen_page(box):
    extractor = learn_extractor([guide(topic, box) for topic in TOPICS[:4]], "docs")
    return "\n".join(record["content"] or "" for record in extractor.run(guide(TOPICS[4], box)))


def test_a_language_switcher_is_left_out():
    links = '<a href="/en/{topic}.html">{topic} in en</a> <a href="../fr/{topic}.html">{topic} in fr</a>'
    assert "in fr" not in text_of_an_unseen_page(f'<div class="upper"><p>Read: {links}</p></div>')


def test_a_table_of_contents_is_left_out():
    links = "".join(f'<li><a href="#{part}">{part} {{topic}}</a></li>' for part in PARTS)
    text = text_of_an_unseen_page(f'<div id="glance"><h3 id="in">In here</h3><ul>{links}</ul></div>')
    assert text.split() == " ".join(line for part in PARTS for line in prose(f"{part} compasses", 40)).split()


def test_the_labels_of_tabs_are_no_table_of_contents():
    links = "".join(f'<li><a href="#{size}">{size} {{topic}}</a></li>' for size in ("Tiny", "Fair", "Huge"))
    assert "Huge compasses" in text_of_an_unseen_page(
        f'<div id="sizes"><h3 id="in">Sizes</h3><ul>{links}</ul></div>'
    )


def test_the_sites_menus_are_left_out_of_a_page_whose_template_no_sample_had():
    def framed(topic, box):
        menu = '<div id="branches"><a href="/north">North</a> <a href="/south">South</a></div>'
        return page(
            f'{menu}<div class="{box}"><h1>On {topic}</h1><p>{"</p><p>".join(prose(topic))}</p></div>'
        )

    known = KnownText(site_chrome={run_hash("North"), run_hash("South")})
    extractor = learn_extractor([framed(topic, "story") for topic in TOPICS[:3]], "article", known=known)
    assert extractor.run(framed("saddles", "other"))[0]["content"].split("\n") == prose("saddles")


def test_a_title_does_not_run_on_into_the_date_under_it():
    def news(topic):
        box = f'<div class="title">New {topic} at the works this year<hr><div>3 May 2024</div></div>'
        return page(
            f"{box}<p>{prose(topic)[0]}</p>", f"<title>New {topic} at the works this year | Bench</title>"
        )

    extractor = learn_extractor([news(topic) for topic in TOPICS[:3]], "article")
    assert extractor.run(news("saddles"))[0]["title"] == "New saddles at the works this year"
