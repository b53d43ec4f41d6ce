"""What a site calls a page and its section, matched against each content type's words."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from crawler_factory.classify.clues import LISTING, MARKETING, UTILITY
from crawler_factory.classify.lexicon import WordList, fold, lexicon
from crawler_factory.classify.site_profile import SiteProfile
from crawler_factory.content import Content, Page, text_of
from crawler_factory.urls import origin_of, without_index_file

MOST_WORDS_IN_A_NAME = 5
MOST_WORDS_IN_A_SECTION = 2
_BREADCRUMBS = "[class*=readcrumb], [id*=readcrumb], [aria-label*=readcrumb], .pankuzu, .topicpath, .pathway"
_CURRENT_MENU_ITEM = (
    "li.active > a, li.current > a, a.active, a.active-trail, [class*=current-menu-] > a, a[aria-current]"
)
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Hint(NamedTuple):
    """One source's word for one content type. The site model has a weight for each source."""

    source: str
    content_type: str
    strength: float
    because: str


def word_hints(
    page: Page, title: str, content: Content, profile: SiteProfile, sitemap: str | None, cluster: int
) -> Iterator[Hint]:
    yield from _section_hints(page, profile, sitemap, cluster)
    yield from _own_name_hints(page, title, profile)
    yield from _wording_hints(page, content)


def folders_of(url: str) -> list[str]:
    """The addresses above a page, the nearest last. The site's root is not among them."""
    origin = origin_of(url)
    segments = without_index_file(url).partition("?")[0].removeprefix(origin).split("/")[1:]
    return [origin + "/" + "/".join(segments[:depth]) for depth in range(1, len(segments))]


def _section_hints(page: Page, profile: SiteProfile, sitemap: str | None, cluster: int) -> Iterator[Hint]:
    about, folders = profile.lists_with(page.url, cluster), folders_of(page.url)
    names = [_slug(folder) for folder in folders]
    # /index.php?view=event&id=7 names its section in the query.
    names += re.findall(r"=([A-Za-z_-]+)(?=&|$)", page.url.partition("?")[2])
    labels = [profile.about(folder).menu_label or profile.about(folder).heading for folder in folders]
    lists = [
        f"{_slug(address)}\n{profile.about(address).menu_label}\n{profile.about(address).heading}"
        for address in about.lists
        if address != origin_of(address)
    ]
    sources = {
        "nearest_folder": (names[-1:], "is under {}"),
        "outer_folder": (names[:-1], "is under {}"),
        "folder_label": (labels, "is in the section called {}"),
        "breadcrumb": (_breadcrumbs(page), "has {} in its breadcrumbs"),
        "current_menu_item": (_current_menu_items(page), "is under {} in the menu"),
        "list_name": (lists, "is listed on the page {}"),
        "list_heading": (about.list_headings, "is listed under the heading {}"),
        "sitemap_name": ([_slug(sitemap or "")], "is in the sitemap {}"),
        "body_class": ([_classes(page, "html, body, main, article", 4)], "has the class {}"),
    }
    for source, (texts, because) in sources.items():
        yield from _matches(source, "section_words", texts, because)


def _own_name_hints(page: Page, title: str, profile: SiteProfile) -> Iterator[Hint]:
    names = [
        name for name in (title, _slug(page.url), profile.about(page.url).menu_label) if _is_a_name(name)
    ]
    yield from _matches("own_name", "own_words", names, "is called {}")
    shortest = [name for name in names if len(fold(name).split()) <= MOST_WORDS_IN_A_SECTION]
    for hint in _matches("named_as_its_kind", "section_words", shortest, "is called {}"):
        yield hint
        if hint.content_type not in (LISTING, MARKETING, UTILITY):
            yield Hint("named_as_a_section", LISTING, hint.strength, hint.because)
    yield from _matches("title_word", "section_words", [title], "has {} in its title")


def _wording_hints(page: Page, content: Content) -> Iterator[Hint]:
    labels = [line for line in dict.fromkeys(content.lines[:300]) if len(line) <= 30]
    for source, text in (("label_words", "\n".join(labels)), ("text_words", content.text[:2500])):
        for content_type, words in lexicon("page_words").find(text).items():
            quoted = ", ".join(f'"{word}"' for word in sorted(words)[:3])
            yield Hint(source, content_type, math.log2(1 + min(len(words), 7)), f"says {quoted}")
    classes = Counter(node.attrs.get("class") or "" for node in content.root.css("[class]")[:300])
    once = _CAMEL_CASE.sub(" ", " ".join(name for name, count in classes.items() if count == 1))
    yield from _matches("content_class", "section_words", [once], "has the class {}")


def _matches(source: str, words: WordList, texts: list[str], because: str) -> Iterator[Hint]:
    """A source that names several types divides its strength among them."""
    find = lexicon(words).find
    found = [each for text in texts if (each := find(text))]
    strengths: dict[str, float] = {}
    quoted: dict[str, str] = {}
    for of_text in found:
        for content_type, matched in of_text.items():
            strengths[content_type] = strengths.get(content_type, 0) + 1 / len(of_text) / len(found)
            quoted.setdefault(content_type, f'"{min(matched)}"')
    for content_type, strength in strengths.items():
        yield Hint(source, content_type, strength**0.5, because.format(quoted[content_type]))


def _slug(url: str) -> str:
    """The last part of its path, as words."""
    address = without_index_file(url).partition("?")[0]
    name = address.removeprefix(origin_of(address)).rpartition("/")[2]
    return _CAMEL_CASE.sub(" ", unquote(name))


def _is_a_name(text: str) -> bool:
    """A longer text is a headline, which may mention anything."""
    return len(text) <= 40 and len(re.split(r"[\s_-]+", text)) <= MOST_WORDS_IN_A_NAME


def _classes(page: Page, selector: str, most: int) -> str:
    return " ".join(node.attrs.get("class") or "" for node in page.tree.css(selector)[:most])[:1000]


def _breadcrumbs(page: Page) -> list[str]:
    """Without the page itself."""
    own = without_index_file(page.url).rpartition("/")[2]
    if box := page.tree.css_first(f":is({_BREADCRUMBS}):not(body, html)"):
        links = [
            link
            for link in box.css("a[href]")[:6]
            if not without_index_file(link.attrs.get("href") or "").endswith(own)
        ]
        if labels := [label for link in links if _is_a_name(label := text_of(link))]:
            return labels
    for script in page.tree.css("script[type*='ld+json']"):
        if "BreadcrumbList" in (source := script.text()):
            trail = source.partition("BreadcrumbList")[2].partition("]")[0]
            names = re.findall(r'"name"\s*:\s*("(?:[^"\\]|\\u[0-9a-f]{4}|\\/){1,240}")', trail)
            return [name for text in names[:-1] if _is_a_name(name := json.loads(text, strict=False))]
    return []


def _current_menu_items(page: Page) -> list[str]:
    own = without_index_file(page.url).rpartition("/")[2]
    links = page.tree.css(_CURRENT_MENU_ITEM)[:4]
    others = (link for link in links if not without_index_file(link.attrs.get("href") or "").endswith(own))
    return [label for link in others if _is_a_name(label := text_of(link))]
