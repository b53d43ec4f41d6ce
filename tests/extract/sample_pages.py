"""Small pages of a few made-up templates."""

import json

from crawler_factory import Page

TOPICS = ["kettles", "ladders", "lanterns", "saddles", "compasses"]


def prose(topic, count=4):
    return [
        f"Note {number} on {topic}: we took several {topic} apart on the bench, weighed every piece, "
        f"and wrote down what had worn out first, so that the next owner of {topic} knows where to look."
        for number in range(count)
    ]


def page(body, head="", lang="en", path="/page"):
    html = f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8">{head}</head><body>{body}'
    return Page(f"https://example.test{path}", html.encode())


def json_ld(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def post(topic, author="Ines Marlow", date="March 5, 2024"):
    paragraphs = "".join(f"<p>{text}</p>" for text in prose(topic))
    return page(
        f"""<div class="site-menu"><a href="/">Home</a> <a href="/blog">Blog</a></div>
        <div class="css-1x9k2q post-{len(topic)}407" id="post-{len(topic)}407">
          <h1 class="headline">All about {topic}</h1>
          <p class="byline">By <a href="/author/x">{author}</a></p> <span class="date">{date}</span>
          <div class="story Post_text__x7Kq2">{paragraphs}
            <div class="plea"><p>Our workshop is kept going by readers like you, and we would be glad
            if you told a friend about it today, or came to see us at the bench on a Friday.</p></div>
          </div>
        </div>
        <div class="site-footer">Copyright The Bench. All rights reserved.</div>""",
        head=f"<title>All about {topic} | The Bench</title>",
        path=f"/blog/{topic}",
    )
