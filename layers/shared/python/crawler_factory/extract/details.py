"""Finds the details that stand near a page's title: a picture, a role, a place, a brand, specifications."""

import re
from collections.abc import Iterator
from itertools import islice

from crawler_factory.content import Source
from crawler_factory.extract.names import ROLES, any_of
from crawler_factory.extract.selectors import selector_for_first, selectors_of
from crawler_factory.extract.text_plan import Sample
from crawler_factory.extract.visible_tree import Element

ELSEWHERE = any_of("menu", "footer", "side", "related", "overlay", "comments", "reviews", "appeal")
RUNS_FROM_THE_TITLE = 25
SMALLEST_PICTURE = 80
_NOT_THE_PICTURE = re.compile(r"logo|icon|flag|sprite|badge|rating|spinner|loading|banner|\.svg|\.gif", re.I)
_SPECIFICATIONS = re.compile(
    r"spec|attribut|characteri|propert|param|technical|data-?(sheet|table)|additional"
)


def image(sample: Sample, title: Element) -> Source | None:
    pictures = [each for each in sample.visible_tree.elements if each.tag == "img" and _is_a_picture(each)]
    for picture in islice(_near(pictures, title), 3):
        attribute = next(
            name for name in ("data-src", "data-lazy-src", "src") if picture.attributes.get(name)
        )
        if (query := selector_for_first(picture, sample.visible_tree)) and query != "img":
            return Source(kind="css", query=query, attribute=attribute)
    return None


def role(sample: Sample, title: Element) -> Source | None:
    """What is named as one, or else the short line under the name."""
    if named := _named(
        sample, title, r"job|role|(?<!-)position(?!-)|designation|occupation|function|poste|cargo"
    ):
        return named
    visible_tree = sample.visible_tree
    for run in visible_tree.runs[title.end_run : title.end_run + 1]:
        line, text = run.paragraph, run.paragraph.text
        is_a_phrase = line.words < 14 and not re.search(r"[\d@]|[.:：。!?]$", text) and not line.link_words
        is_a_heading = line.owner.tag[0] == "h" and not line.owner.roles & ROLES["title"] and line.words < 2.5
        if is_a_phrase and not is_a_heading and visible_tree.text_of(line.owner) == text:
            query = selector_for_first(line.owner, visible_tree)
            return Source(kind="css", query=query) if query and not query.isalnum() else None
    return None


def place(sample: Sample, title: Element) -> Source | None:
    return _named(sample, title, r"venue|(?<!elementor-)location|(?<![a-z])(place|room|lieu|ort)(?![a-z])")


def brand(sample: Sample, title: Element) -> Source | None:
    return _named(sample, title, r"(?<!navbar-)(?<!site-)brand(?!ing)|manufacturer|vendor")


def specifications(sample: Sample, title: Element) -> Source | None:
    """The rows of the largest table of short labels and values."""
    best: tuple[float, str] | None = None
    for box in sample.visible_tree.elements[title.index :]:
        if box.tag not in ("table", "dl", "ul") or _is_elsewhere(box, title):
            continue
        row_tag = {"table": "tr", "dl": "dt", "ul": "li"}[box.tag]
        names = [name for each in islice(box.lineage(), 4) for name in selectors_of(each)]
        telling = next(filter(_SPECIFICATIONS.search, names), None)
        rows = box.node.css(row_tag)[:60]
        if box.tag == "table":
            pairs = sum(len(row.css("td, th")) == 2 and len(row.text()) < 250 for row in rows)
        elif box.tag == "ul":
            pairs = sum(bool(re.fullmatch(r"[^:：]{2,30}[:：].{1,80}", row.text().strip())) for row in rows)
        else:
            pairs = len(rows) if telling else 0
        if pairs >= max(1 if telling else 3, 0.7 * len(rows)) and names:
            found = (pairs + 100 * bool(telling), f"{telling or names[0]} {row_tag}")
            best = max(best or found, found)
    return Source(kind="css", query=best[1]) if best else None


def _named(sample: Sample, title: Element, pattern: str) -> Source | None:
    """The innermost element near the title that has such a name and a short text."""
    visible_tree = sample.visible_tree
    named = {
        element: selector
        for selector, elements in sample.matches.items()
        if re.search(pattern, selector, re.I) and not re.search("label|icon|map|header|filter", selector)
        if len(elements) <= 2
        for element in elements[:1]
        if 0 < visible_tree.words[element] < 20
    }
    innermost = [
        each for each in named if not any(each.holds(other) and each is not other for other in named)
    ]
    for element in _near(innermost, title, 4 * RUNS_FROM_THE_TITLE):
        if not re.search("[:：]", visible_tree.text_of(element)):  # With a label, `labelled` reads it better.
            return Source(kind="css", query=named[element])
    return None


def _near(elements: list[Element], title: Element, runs: int = RUNS_FROM_THE_TITLE) -> Iterator[Element]:
    for element in sorted(elements, key=lambda each: abs(each.first_run - title.first_run)):
        if abs(element.first_run - title.first_run) <= runs and not _is_elsewhere(element, title):
            yield element


def _is_elsewhere(element: Element, title: Element) -> bool:
    return any(
        (each.roles & ELSEWHERE or each.tag == "header") and not each.holds(title)
        for each in element.lineage()
    )


def _is_a_picture(element: Element) -> bool:
    attributes = element.attributes
    address = (
        attributes.get("data-src") or attributes.get("data-lazy-src") or attributes.get("src") or "data:"
    )
    width = attributes.get("width") or ""
    is_small = width.isascii() and width.isdigit() and len(width) < 4 and int(width) < SMALLEST_PICTURE
    is_decoration = _NOT_THE_PICTURE.search(
        f"{address[-80:]} {attributes.get('class')}".replace("lazyload", "")
    )
    return not (is_small or is_decoration or address.startswith("data:"))


DETAILS = {detail.__name__: detail for detail in (image, role, place, brand, specifications)}
