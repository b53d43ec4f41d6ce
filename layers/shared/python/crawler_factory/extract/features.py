"""Describes each paragraph in numbers, for the model that tells content from chrome."""

import re
from collections import Counter, defaultdict
from itertools import accumulate
from typing import get_args

from crawler_factory.content import TextStyle
from crawler_factory.extract.names import ROLES
from crawler_factory.extract.visible_tree import Element, Paragraph, Totals, VisibleTree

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


Features = dict[str, float]

_NEIGHBOURS = {-2: "second_before", -1: "before", 1: "after", 2: "second_after"}
_OF_A_NEIGHBOUR = ("words", "link_share", "tag_kind")
_PARTS = ("inner_part", "middle_part", "outer_part")
_PART_MEASURES = ("twins", "image_density", "words", "link_share", "prose_share", "share_of_prose")
_PART_FEATURES = [[f"{part}.{measure}" for measure in _PART_MEASURES] for part in _PARTS]
_ROLE_FEATURES = {bit: f"in_{role}" for role, bit in ROLES.items()}
_WITH_TITLE, _WITH_DENSEST, _BRANCH = "shared_with_title", "shared_with_densest", "top_branch"


def paragraph_features(visible_tree: VisibleTree, style: TextStyle) -> list[Features]:
    paragraphs = visible_tree.paragraphs
    if not paragraphs:
        return []
    page = _PageMeasures(visible_tree)
    own = [_own_features(paragraph) for paragraph in paragraphs]
    repeats = Counter(paragraph.text for paragraph in paragraphs)
    topic = set(_WORD.findall(f"{visible_tree.tab_title} {visible_tree.meta.get('description', '')}".lower()))
    all_words = visible_tree.words.whole

    rows: list[Features] = []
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
            {
                **own[at],
                **_neighbours(own, at),
                "page.style": STYLES.index(style),
                "page.words": all_words,
                "page.prose_share": page.prose.whole / all_words,
                "repeats": repeats[paragraph.text],
                "was_seen": paragraph.text in seen,
                "on_topic": sum(word in topic for word in words) / (len(words) + 1),
                "small_print": bool(_SMALL_PRINT.search(lower)),
                "under_closing_heading": under_closing_heading,
                "words_before": words_before / all_words,
                "prose_before": prose_before / page.all_prose,
                "words_since_title": words_before - page.words_before_title,
                "since_heading": at - heading_at,
                "until_end": len(paragraphs) - at,
                "price": bool(_PRICE.search(lower)),
                "credit": bool(_CREDIT.search(lower)),
                "first_person": len(_FIRST_PERSON.findall(lower)) / (len(words) + 1),
                **page.of_its_kind(paragraph),
                **page.surroundings(paragraph),
            }
        )
        seen.add(paragraph.text)
        words_before += paragraph.words
        prose_before += _prose(paragraph)
    return rows


def _own_features(paragraph: Paragraph) -> Features:
    text = paragraph.text
    return {
        "words": paragraph.words,
        "link_share": paragraph.link_words / paragraph.words,
        "tag_kind": _TAG_KINDS.get(paragraph.owner.tag, 0),
        "ends_a_sentence": text[-1] in '.!?。”":',
        "trails_off": text.endswith(("...", "…", "…]")),
        "digit_share": sum(map(str.isdigit, text[:60])) / len(text[:60]),
        "capital_share": sum(map(str.isupper, text[:60])) / len(text[:60]),
        "has_class": bool(paragraph.owner.attributes.get("class")),
    }


def _neighbours(own: list[Features], at: int) -> Features:
    features = {}
    for offset, name in _NEIGHBOURS.items():
        neighbour = own[at + offset] if 0 <= at + offset < len(own) else {}
        for measure in _OF_A_NEIGHBOUR:
            features[f"{name}.{measure}"] = neighbour.get(measure, 0.0)
    return features


def _prose(paragraph: Paragraph) -> float:
    plain = paragraph.words - paragraph.link_words
    return plain if plain >= PROSE_FROM_WORDS else 0


def _look(element: Element) -> tuple[object, ...]:
    """Paragraphs that a template prints in the same place have the same look."""
    return element.tag, element.depth, element.parent and element.parent.attributes.get("class")


class _PageMeasures:
    def __init__(self, visible_tree: VisibleTree) -> None:
        self.words = visible_tree.words
        self.links = Totals([run.words if run.element.in_link else 0 for run in visible_tree.runs])
        self.prose = Totals([run.words if _prose(run.paragraph) else 0 for run in visible_tree.runs])
        self.all_prose = self.prose.whole + 1
        self._kinds: dict[object, list[Paragraph]] = defaultdict(list)
        self._kind_features: dict[object, Features] = {}
        self._siblings = Counter((e.parent, e.tag, e.attributes.get("class")) for e in visible_tree.elements)
        self._images = list(accumulate((e.tag == "img" for e in visible_tree.elements), initial=0))
        self.nearby_prose: dict[Element, float] = defaultdict(float)
        for paragraph in visible_tree.paragraphs:
            self._kinds[_look(paragraph.owner)].append(paragraph)
            if prose := _prose(paragraph):
                for weight, element in zip((0.9, 1, 0.6, 0.3), paragraph.owner.lineage(), strict=False):
                    self.nearby_prose[element] += prose * weight
        body = visible_tree.elements[0]
        self.densest = max(self.nearby_prose, key=self.nearby_prose.__getitem__, default=body)
        self.title = next((e for e in visible_tree.elements if e.tag == "h1" and self.words[e] > 1), body)
        self.words_before_title = self.words.before[self.title.first_run]
        self._inherited: dict[Element, Features] = {}

    def of_its_kind(self, paragraph: Paragraph) -> Features:
        """Measures of all the paragraphs that look like this one."""
        look = _look(paragraph.owner)
        if look not in self._kind_features:
            kind = self._kinds[look]
            words = sum(other.words for other in kind)
            self._kind_features[look] = {
                "kind.count": len(kind),
                "kind.mean_words": words / len(kind),
                "kind.share_of_words": words / self.words.whole,
                "kind.share_of_prose": sum(map(_prose, kind)) / self.all_prose,
                "kind.link_share": sum(other.link_words for other in kind) / words,
                "kind.distinct_texts": len({other.text for other in kind}) / len(kind),
                "kind.distinct_parents": len({other.owner.parent for other in kind}) / len(kind),
            }
        return self._kind_features[look]

    def surroundings(self, paragraph: Paragraph) -> Features:
        """The three ever larger parts of the page around a paragraph, and the roles of all its ancestors."""
        first = paragraph.runs[0].element
        start = first if self.words[first] >= paragraph.words - 1 else paragraph.owner
        features: Features = {}
        size = paragraph.words
        part = paragraph.owner
        for names in _PART_FEATURES:
            while part.parent and self.words[part] < 1.5 * size + 3:
                part = part.parent
            size = self.words[part]
            twins = self._siblings[part.parent, part.tag, part.attributes.get("class")]
            images = self._images[part.end] - self._images[part.index]
            prose = self.prose[part]
            measures = (
                twins,
                images / size,
                size,
                self.links[part] / size,
                prose / size,
                prose / self.all_prose,
            )
            features.update(zip(names, measures, strict=True))
        return {
            **features,
            "densest.holds_it": self.densest.holds(start),
            "densest.is_before": start.index >= self.densest.end,
            "densest.depth_below": start.depth - self.densest.depth,
            "densest.share_of_prose": self.prose[self.densest] / self.all_prose,
            **self._inherited_by(start),
        }

    def _inherited_by(self, element: Element) -> Features:
        """For each role, how much of the page's prose is in the nearest ancestor that has it.

        A "sidebar" with most of the prose is only a wrapper. Three more features do the same for
        the ancestor shared with the title, that shared with the densest text, and the top-most branch.
        """
        if (known := self._inherited.get(element)) is not None:
            return known
        if element.parent:
            row = self._inherited_by(element.parent).copy()
        else:
            row = dict.fromkeys(
                [*_ROLE_FEATURES.values(), _WITH_TITLE, _WITH_DENSEST, _BRANCH], NO_SUCH_ANCESTOR
            )
        share = self.prose[element] / self.all_prose
        if element.roles:
            row |= {name: share for bit, name in _ROLE_FEATURES.items() if element.roles & bit}
        if element.holds(self.title):
            row[_WITH_TITLE] = share
        if element.holds(self.densest):
            row[_WITH_DENSEST], row[_BRANCH] = share, NO_SUCH_ANCESTOR
        elif row[_BRANCH] == NO_SUCH_ANCESTOR:
            row[_BRANCH] = share
        self._inherited[element] = row
        return row
