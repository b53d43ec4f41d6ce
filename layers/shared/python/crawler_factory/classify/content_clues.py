"""Layers 6 and 7: what a page's own words and elements say about it."""

import re
from collections.abc import Iterator
from functools import cache

from selectolax.lexbor import LexborHTMLParser

from crawler_factory.classify.clues import ARTICLE, Clue, Kind, SignalsByType
from crawler_factory.content import Content

DATE = re.compile(
    r"\b(?:(?:19|20)\d\d[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?[/.]\d\d?[/.](?:19|20)\d\d"
    r"|\d\d?(?:st|nd|rd|th|\.)?,? (?:(?:de )?[^\W\d]{3,10}\.?,? (?:de )?)?(?:19|20)\d\d)"
)
BYLINE = re.compile(r"(?:(?:written|posted) )?(?:by|von|par|por|di|door|author|autor|auteur|автор|作者)\b")
MOST_PHRASES = 4
LONGEST_LABEL = 50
OPENING_LINES = 40


def shows_date(content: Content) -> bool:
    return any(map(DATE.search, _opening(content))) or content.root.css_first("time") is not None


def byline_clues(tree: LexborHTMLParser, content: Content) -> Iterator[Clue]:
    dated = shows_date(content) or tree.css_first("meta[property='article:published_time']")
    signed = any(map(BYLINE.match, _opening(content))) or content.root.css_first(
        "[class*=author], [class*=byline]"
    )
    # The content is read without its footers, but an article's own is a usual place for the byline.
    in_footer = len(tree.css("article")) == 1 and all(
        tree.css_first(f"article footer :is({marks})") for marks in ("time, .published", "[class*=author]")
    )
    if (dated and signed) or in_footer:
        yield Clue(Kind.BYLINE, ARTICLE, "has a date and an author")


def content_clues(content: Content, signals: SignalsByType) -> Iterator[Clue]:
    title = f"{content.heading} | {content.title}"
    labels = "\n" + "\n".join(line for line in dict.fromkeys(content.lines) if len(line) <= LONGEST_LABEL)
    names = [
        words for text in (content.heading, content.title) if len(words := _before_site_name(text)) in (2, 3)
    ]
    for content_type, known in signals.items():
        if name := next((words for words in names if words[0] in known.title_openers), None):
            yield Clue(Kind.TITLE_OPENER, content_type, f'is titled "{" ".join(name)}"')
        if known.title_words and (match := _any_of(known.title_words).search(title)):
            yield Clue(Kind.TITLE, content_type, f'has "{match[0]}" in its title')
        if any(content.root.css_first(selector) for selector in known.selectors):
            yield Clue(Kind.SELECTOR, content_type, f"has the elements of {content_type} pages")
        for phrase in sorted(phrase for phrase in known.phrases if f"\n{phrase}" in labels)[:MOST_PHRASES]:
            yield Clue(Kind.PHRASE, content_type, f'says "{phrase}"')


def _opening(content: Content) -> list[str]:
    return [line for line in content.lines[:OPENING_LINES] if len(line) < 2 * LONGEST_LABEL]


def _before_site_name(title: str) -> list[str]:
    return re.split(r" [-–—|·•:] |,", title)[0].split()


@cache
def _any_of(terms: frozenset[str]) -> re.Pattern[str]:
    """Whole words only, in the scripts that put spaces between words."""
    letter = r"[a-zà-ÿа-я0-9]"
    return re.compile(f"(?<!{letter})(?:{'|'.join(map(re.escape, sorted(terms)))})(?!{letter})")
