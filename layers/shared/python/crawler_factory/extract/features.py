"""Describes each paragraph in numbers, for the model that tells content from chrome."""

import re
from collections import Counter, defaultdict
from itertools import accumulate
from typing import get_args

from crawler_factory.content_types.records import TextStyle
from crawler_factory.extract.names import ROLES
from crawler_factory.extract.outline import Element, Outline, Paragraph, Totals

STYLES = get_args(TextStyle)
PROSE_FROM_WORDS = 12
NO_SUCH_ANCESTOR = 2.0

_TAG_KINDS = {
    "p": 1,
    "li": 2,
    "dd": 2,
    "dt": 2,
    "td": 3,
    "th": 3,
    "pre": 4,
    "h1": 8,
    "h2": 7,
    "h3": 6,
    "h4": 5,
}
_WORD = re.compile(r"\w{4,}")
_SMALL_PRINT = re.compile(
    r"©|cookie|rights reserved|privacy|subscri|newsletter|sign (up|in)|log ?in|affiliate|read more|share"
    r"|follow us|click|commission|learn more|add to"
)
_CLOSING_HEADING = re.compile(
    r"related|also like|more (from|stor|art)|comment|reply|recent|about the author|review|recommended|latest"
)
_PRICE = re.compile(r"[$€£] ?\d|\d ?€")
_CREDIT = re.compile(r"getty|photo|image|credit|courtesy|^by |min read|updated|published")
_FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b")


def paragraph_features(outline: Outline, style: TextStyle) -> list[list[float]]:
    paragraphs = outline.paragraphs
    if not paragraphs:
        return []
    page = _PageMeasures(outline)
    own = [_own_features(paragraph) for paragraph in paragraphs]
    padded = [[0.0] * 3] * 2 + [features[:3] for features in own] + [[0.0] * 3] * 2
    repeats = Counter(paragraph.text for paragraph in paragraphs)
    topic = set(_WORD.findall(f"{outline.tab_title} {outline.meta.get('description', '')}".lower()))
    whole_page = [STYLES.index(style), outline.words.whole, page.prose.whole / outline.words.whole]

    rows: list[list[float]] = []
    seen: set[str] = set()
    heading_at = 0
    words_before = prose_before = under_closing_heading = 0.0
    for at, paragraph in enumerate(paragraphs):
        lower = paragraph.text[:400].lower()
        words = _WORD.findall(lower)
        if paragraph.owner.tag in ("h1", "h2", "h3", "h4"):
            under_closing_heading = bool(_CLOSING_HEADING.search(lower)) and paragraph.words < 8
            heading_at = at
        rows.append(
            [
                *own[at],
                *padded[at],
                *padded[at + 1],
                *padded[at + 3],
                *padded[at + 4],
                *whole_page,
                repeats[paragraph.text],
                paragraph.text in seen,
                sum(word in topic for word in words) / (len(words) + 1),
                bool(_SMALL_PRINT.search(lower)),
                under_closing_heading,
                words_before / outline.words.whole,
                prose_before / page.all_prose,
                words_before - page.words_before_title,
                at - heading_at,
                len(paragraphs) - at,
                bool(_PRICE.search(lower)),
                bool(_CREDIT.search(lower)),
                len(_FIRST_PERSON.findall(lower)) / (len(words) + 1),
                *page.of_its_kind(paragraph),
                *page.surroundings(paragraph),
            ]
        )
        seen.add(paragraph.text)
        words_before += paragraph.words
        prose_before += _prose(paragraph)
    return rows


def _own_features(paragraph: Paragraph) -> list[float]:
    text = paragraph.text
    return [
        paragraph.words,
        paragraph.link_words / paragraph.words,
        _TAG_KINDS.get(paragraph.owner.tag, 0),
        text[-1] in '.!?。”":',
        text.endswith(("...", "…", "…]")),
        sum(map(str.isdigit, text[:60])) / len(text[:60]),
        sum(map(str.isupper, text[:60])) / len(text[:60]),
        bool(paragraph.owner.attributes.get("class")),
    ]


def _prose(paragraph: Paragraph) -> float:
    plain = paragraph.words - paragraph.link_words
    return plain if plain >= PROSE_FROM_WORDS else 0


def _look(element: Element) -> tuple[object, ...]:
    """Paragraphs that a template prints in the same place have the same look."""
    return element.tag, element.depth, element.parent and element.parent.attributes.get("class")


class _PageMeasures:
    def __init__(self, outline: Outline) -> None:
        self.words = outline.words
        self.links = Totals([run.words * run.element.in_link for run in outline.runs])
        self.prose = Totals([run.words * bool(_prose(run.paragraph)) for run in outline.runs])
        self.all_prose = self.prose.whole + 1
        self._kinds: dict[object, list[Paragraph]] = defaultdict(list)
        self._kind_features: dict[object, list[float]] = {}
        self._siblings = Counter((e.parent, e.tag, e.attributes.get("class")) for e in outline.elements)
        self._images = list(accumulate((e.tag == "img" for e in outline.elements), initial=0))
        self.nearby_prose: dict[Element, float] = defaultdict(float)
        for paragraph in outline.paragraphs:
            self._kinds[_look(paragraph.owner)].append(paragraph)
            if prose := _prose(paragraph):
                for weight, element in zip((0.9, 1, 0.6, 0.3), paragraph.owner.lineage(), strict=False):
                    self.nearby_prose[element] += prose * weight
        body = outline.elements[0]
        self.densest = max(self.nearby_prose, key=self.nearby_prose.__getitem__, default=body)
        self.title = next((e for e in outline.elements if e.tag == "h1" and self.words[e] > 1), body)
        self.words_before_title = self.words.before[self.title.first_run]
        self._inherited: dict[Element, list[float]] = {}

    def of_its_kind(self, paragraph: Paragraph) -> list[float]:
        """Measures of all the paragraphs that look like this one."""
        look = _look(paragraph.owner)
        if look not in self._kind_features:
            kind = self._kinds[look]
            words = sum(other.words for other in kind)
            self._kind_features[look] = [
                len(kind),
                words / len(kind),
                words / self.words.whole,
                sum(map(_prose, kind)) / self.all_prose,
                sum(other.link_words for other in kind) / words,
                len({other.text for other in kind}) / len(kind),
                len({other.owner.parent for other in kind}) / len(kind),
            ]
        return self._kind_features[look]

    def surroundings(self, paragraph: Paragraph) -> list[float]:
        """The three ever larger parts of the page around a paragraph, and the roles of all its ancestors."""
        first = paragraph.runs[0].element
        start = first if self.words[first] >= paragraph.words - 1 else paragraph.owner
        features: list[float] = []
        size = paragraph.words
        part = paragraph.owner
        for _ in range(3):
            while part.parent and self.words[part] < 1.5 * size + 3:
                part = part.parent
            size = self.words[part]
            twins = self._siblings[part.parent, part.tag, part.attributes.get("class")]
            features += [twins, (self._images[part.end] - self._images[part.index]) / size]
            features += [
                size,
                self.links[part] / size,
                self.prose[part] / size,
                self.prose[part] / self.all_prose,
            ]
        return [
            *features,
            self.densest.holds(start),
            start.index >= self.densest.end,
            start.depth - self.densest.depth,
            self.prose[self.densest] / self.all_prose,
            *self._inherited_by(start),
        ]

    def _inherited_by(self, element: Element) -> list[float]:
        """For each role, how much of the page's prose is in the nearest ancestor that has it.

        A "sidebar" with most of the prose is only a wrapper. Three more columns do the same for
        the ancestor shared with the title, that shared with the densest text, and the top-most branch.
        """
        if (known := self._inherited.get(element)) is not None:
            return known
        above = (
            self._inherited_by(element.parent) if element.parent else [NO_SUCH_ANCESTOR] * (len(ROLES) + 3)
        )
        share = self.prose[element] / self.all_prose
        row = above.copy()
        roles = element.roles
        while roles:
            row[roles.bit_length() - 1] = share
            roles ^= 1 << roles.bit_length() - 1
        if element.holds(self.title):
            row[-3] = share
        if element.holds(self.densest):
            row[-2], row[-1] = share, NO_SUCH_ANCESTOR
        elif row[-1] == NO_SUCH_ANCESTOR:
            row[-1] = share
        self._inherited[element] = row
        return row
