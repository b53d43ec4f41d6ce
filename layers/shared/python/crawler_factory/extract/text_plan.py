"""Chooses the roots and the drops: the few selectors that best keep the paragraphs judged to be content."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from crawler_factory.content import TextStyle
from crawler_factory.extract.names import CHROME, CONTENT, ROLES, any_of, roles_in
from crawler_factory.extract.repeats import repeated_lines
from crawler_factory.extract.selectors import marks_of, selectors_of
from crawler_factory.extract.visible_tree import INLINE, Element, Paragraph, Run, Totals, VisibleTree

GENERAL_ROOTS = ("main", '[role="main"]', "article", "#content", "body")
GENERAL_DROP = ("nav", '[role="navigation"]', '[role="contentinfo"]', "body > header", "body > footer")
# What site generators call their own marks and labels. Dropped if a sample has them.
SMALL_CHROME = (
    *(".headerlink", ".hash-link", ".header-anchor", ".header-link", ".anchorjs-link"),
    *(".navheader", ".navfooter", '[role="tablist"]', ".sr-only", ".visually-hidden", ".screen-reader-text"),
)
# What a generator puts on only some pages, so that the samples may lack it. By a mark that all of them have.
OCCASIONAL_CHROME = {
    ".mw-parser-output": (
        *(".mw-editsection", ".mw-jump-link", ".printfooter"),
        *("#toc", ".navbox", ".ambox", "label"),
    ),
    ".dokuwiki": (".pageId", ".docInfo", "#dw__toc", ".secedit"),
    ".navheader": ("div.toc",),
    ".headerlink": (".viewcode-link", ".viewcode-back"),
}
# Dropped even where no sample has them, unless a sample keeps content there. Manuals put notes in <aside>.
USUAL_DROP: dict[TextStyle, tuple[str, ...]] = {
    "docs": (),
    "article": ("aside", "footer", "figcaption"),
}
USUAL_DROP_ELSEWHERE = ("aside", "footer")
SPARING = {"aside": "aside:not(.admonition)"}  # A tip or a warning is part of the text.
MAX_USUAL_LOSS = 0.02
MAX_ROOTS = 5
MAX_DROPS = 20

# A paragraph is worth keeping from this likelihood up.
KEEP_FROM = 0.45
# The items of a listing look like the teasers around any other page, so the model rates them low.
KEEP_FROM_IN_LISTINGS = 0.35
# Chrome inside a root can often be dropped afterwards, so only a share of it counts against the root.
UNDROPPABLE_SHARE = 0.5
DROPPABLE = CHROME | ROLES["caption"] | ROLES["header"]
# In a manual, a "comment" is as often the author's, on a line of code or on a deprecation.
DROPPABLE_IN_DOCS = CHROME & ~ROLES["comments"]
# What leaving a page to a later root costs, so that one root for all is preferred.
EXTRA_ROOT_PRICE = 0.04
RARE_ROOT_PRICE = 0.15
# Worth is measured in shares of a page's content. These are the least for which a drop is added.
MIN_DROP_WORTH = 0.0005
MIN_UNNAMED_DROP_WORTH = 0.004
# In an article, what is named for one of these is doubted by this much, however like prose it reads.
INSERTS = any_of("caption", "related", "advert", "appeal", "share")
INSERT_DOUBT = 0.4
MAX_INSERT_SHARE = 0.25
# A box without a name is dropped by its place only if this many pages show that the place holds no text.
MIN_PAGES_FOR_PLACES = 3
LINKS_IN_A_MENU = 5
BOX_TAGS = ("div", "section", "figure")
TEXT_TAGS = frozenset(
    {"p", "li", "ul", "ol", "dl", "dd", "dt", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
)


class Sample:
    """A page, with what keeping each of its elements is worth."""

    def __init__(
        self, visible_tree: VisibleTree, likelihoods: Sequence[float], style: TextStyle = "article"
    ) -> None:
        self.visible_tree = visible_tree
        by_paragraph = dict(zip(visible_tree.paragraphs, likelihoods, strict=True))
        content = sum(paragraph.words * likelihood for paragraph, likelihood in by_paragraph.items()) + 1
        # On a page with little that looks like content, the best that it has will do.
        keep_from = min(
            KEEP_FROM_IN_LISTINGS if style == "listing" else KEEP_FROM, 0.6 * max(likelihoods, default=0)
        )
        self.worth = [
            run.words * (by_paragraph[run.paragraph] - keep_from) / content for run in visible_tree.runs
        ]
        self.shares = [run.words / content for run in visible_tree.runs]
        self.best_hope = sum(worth for worth in self.worth if worth > 0)
        self.matches: dict[str, list[Element]] = defaultdict(list)
        for element in visible_tree.elements:
            if element.end_run > element.first_run:
                for selector in selectors_of(element):
                    self.matches[selector].append(element)
        self.hope = Totals([worth if worth > 0 else worth * UNDROPPABLE_SHARE for worth in self.worth])

    def outermost(self, selector: str) -> list[Element]:
        found: list[Element] = []
        for element in self.matches.get(selector, ()):
            if not found or not found[-1].holds(element):
                found.append(element)
        return found

    def regret(self, root: str) -> float:
        """What is lost by taking this page's text from `root`."""
        return self.best_hope - sum(self.hope[element] for element in self.outermost(root))


class TextPlan(NamedTuple):
    roots: list[str]
    drop: list[str]
    repeated: list[str]


def plan_text(samples: Sequence[Sample], style: TextStyle) -> TextPlan:
    samples = [sample for sample in samples if sample.visible_tree.runs]
    learnt = _choose_roots(samples, style)
    roots = list(dict.fromkeys([*learnt, *GENERAL_ROOTS]))
    roots = roots[: roots.index("body") + 1]
    small = _known_chrome(samples)
    by_place = style == "article" and len(samples) >= MIN_PAGES_FOR_PLACES
    kept = [_Kept(s, next(root for root in roots if root in s.matches), by_place) for s in samples]
    usual = [
        selector
        for selector in (*GENERAL_DROP, *USUAL_DROP.get(style, USUAL_DROP_ELSEWHERE))
        if all(page.content_in(selector) <= MAX_USUAL_LOSS for page in kept)
        or (style == "article" and _is_insert(selector, kept))
    ]
    for selector in (*usual, *small):
        for page in kept:
            page.drop(selector)
    usual = [SPARING.get(selector, selector) for selector in usual]
    drop = [*usual, *small, *_choose_drops(kept, roots, style)]
    # A manual's entries repeat their headings and parameters, and need them.
    repeated = repeated_lines([page.paragraphs(of_a_manual=style == "docs") for page in kept])
    return TextPlan(roots, drop, repeated)


def _known_chrome(samples: Sequence[Sample]) -> list[str]:
    by_mark = {selector: (selector,) for selector in SMALL_CHROME}
    return [
        selector
        for mark, selectors in (*by_mark.items(), *OCCASIONAL_CHROME.items())
        if any(sample.visible_tree.page.tree.css_first(mark) for sample in samples)
        for selector in selectors
    ]


def _choose_roots(samples: Sequence[Sample], style: TextStyle) -> list[str]:
    """A decision list: each root is judged on all the pages that it would take from the later ones."""
    roots: list[str] = []
    pages_with = Counter(selector for sample in samples for selector in sample.matches)
    # Among several pages, what only one or two have is their own, and the next page will not have it.
    rare = {
        name for name, count in pages_with.items() if count <= len(samples) // 4 and name not in GENERAL_ROOTS
    }
    while samples and len(roots) < MAX_ROOTS:
        costs: dict[str, dict[int, float]] = defaultdict(dict)
        for number, sample in enumerate(samples):
            for selector in sample.matches:
                costs[selector][number] = sample.regret(selector) + _root_risk(selector, sample, style)
                costs[selector][number] += RARE_ROOT_PRICE * (selector in rare)
        least = [min(cost[n] for cost in costs.values() if n in cost) for n in range(len(samples))]
        totals = {
            selector: sum(cost.get(n, least[n] + EXTRA_ROOT_PRICE) for n in range(len(samples)))
            for selector, cost in costs.items()
        }
        roots.append(min(totals, key=totals.__getitem__))
        samples = [sample for sample in samples if roots[-1] not in sample.matches]
    return roots


def _root_risk(selector: str, sample: Sample, style: TextStyle) -> float:
    """The price of a root that fits the sample but may not fit the template's other pages."""
    elements = sample.outermost(selector)
    roles = roles_in(selector)
    risk = 0.0 if roles & (CONTENT | ROLES["product"]) else 0.015
    if roles & ROLES["comments"] and style != "forum":
        risk += 0.5
    if len(elements) > 1 and style != "forum":
        risk += 0.02 if roles & CONTENT else 0.05
    if elements[0].tag in TEXT_TAGS or INLINE.fullmatch(elements[0].tag):
        risk += 0.15
    if style == "docs" and not any(
        e.holds(h1) for h1 in sample.matches.get("h1", elements) for e in elements
    ):
        risk += 0.03  # A manual's text starts at its heading, however little the sample has there.
    return risk + (0.01 if selector == "body" else 0)


def _choose_drops(kept: Sequence[_Kept], roots: list[str], style: TextStyle) -> list[str]:
    candidates = {selector for page in kept for selector in page.inside} - set(roots)
    drops: list[str] = []
    while len(drops) < MAX_DROPS:
        gains = {selector: _drop_gain(selector, kept, style) for selector in sorted(candidates)}
        candidates = {selector for selector, gain in gains.items() if gain > 0}
        if not candidates:
            break
        drops.append(max(gains, key=gains.__getitem__))
        for page in kept:
            page.drop(drops[-1])
    return drops


def _drop_gain(selector: str, kept: Sequence[_Kept], style: TextStyle) -> float:
    """What dropping gains, after a price for the content that it may cost on pages not seen."""
    matches = [(page, element) for page in kept for element in page.inside.get(selector, ())]
    saved = sum(page.chrome[element] for page, element in matches) / len(kept)
    lost = sum(page.content_in(selector) for page in kept) / len(kept)
    if style == "article" and _is_insert(selector, kept):
        doubt = INSERT_DOUBT * sum(page.share[element] for page, element in matches) / len(kept)
        return saved + doubt - lost - MIN_DROP_WORTH
    if " > " not in selector and roles_in(selector) & (DROPPABLE_IN_DOCS if style == "docs" else DROPPABLE):
        return saved - 1.5 * lost - MIN_DROP_WORTH
    if selector.startswith("td["):
        are_menus = all(len(element.node.css("a[href]")) >= LINKS_IN_A_MENU for _, element in matches)
        return saved - 1.5 * lost - MIN_UNNAMED_DROP_WORTH if are_menus else 0
    # Other pages may print their text with the same class as these few paragraphs.
    if style == "article" and len(kept) > 1 and roles_in(selector.split(" > ")[-1]) & ROLES["body"]:
        return 0
    if any(
        INLINE.fullmatch(element.tag) for _, element in matches
    ):  # Elsewhere it may be part of a sentence.
        return 0
    is_always_the_same = not lost and len(kept) > MIN_PAGES_FOR_PLACES and len(matches) >= len(kept)
    spared = ("pre",) if is_always_the_same and style == "product" else ("pre", "table")
    if any(element.tag in spared or element.node.css_first("pre") for _, element in matches[:20]):
        return 0
    if style == "docs" and any(_is_part_of_a_manual(element) for _, element in matches):
        return 0
    return 0.9 * saved - 3 * lost - MIN_UNNAMED_DROP_WORTH


def _is_part_of_a_manual(element: Element) -> bool:
    """Lists of parameters say much the same on every page, but are no chrome."""
    is_text = element.tag in TEXT_TAGS or element.tag == "section"
    return is_text or element.node.css_first("dd, :is(h2, h3, h4)[id]") is not None


def _links_within_the_site(paragraph: Paragraph) -> bool:
    return bool(paragraph.link_words) and not paragraph.owner.node.css_first('a[href^="http"]')


def _is_part_of_an_entry(element: Element) -> bool:
    return any(
        each.tag in ("dl", "pre", "table") or each.tag[1:].isdigit() for each in islice(element.lineage(), 4)
    )


def _is_insert(selector: str, kept: Sequence[_Kept]) -> bool:
    """Whether it is named like a caption or a teaser, and is too small on every page to be the story."""
    if " > " in selector or not roles_in(selector) & INSERTS:
        return False
    shares = (sum(page.share[element] for element in page.inside.get(selector, ())) for page in kept)
    return max(shares, default=0) <= MAX_INSERT_SHARE


class _Kept:
    """The text under a page's root that is not yet dropped."""

    def __init__(self, sample: Sample, root: str, by_place: bool) -> None:
        self.inside: dict[str, list[Element]] = {}
        self._runs: dict[int, Run] = {}
        for top in sample.outermost(root):
            self._runs |= enumerate(sample.visible_tree.runs[top.first_run : top.end_run], top.first_run)
            for element in sample.visible_tree.elements[top.index + 1 : top.end]:
                if element.end_run == element.first_run:
                    continue
                selectors = [*selectors_of(element), *marks_of(element)]
                if by_place and element.tag in BOX_TAGS and element.parent is top:
                    selectors.append(f"{root} > {element.tag}")
                for selector in selectors:
                    found = self.inside.setdefault(selector, [])
                    if not found or not found[-1].holds(element):
                        found.append(element)
        self._worth = sample.worth.copy()
        self._share = sample.shares.copy()
        self._sum()

    def content_in(self, selector: str) -> float:
        return sum(self.content[element] for element in self.inside.get(selector, ()))

    def paragraphs(self, *, of_a_manual: bool) -> list[Paragraph]:
        found = dict.fromkeys(run.paragraph for run in self._runs.values())
        return [
            each
            for each in found
            if not (of_a_manual and (_links_within_the_site(each) or _is_part_of_an_entry(each.owner)))
        ]

    def drop(self, selector: str) -> None:
        if elements := self.inside.get(selector):
            for element in elements:
                runs = slice(element.first_run, element.end_run)
                self._worth[runs] = self._share[runs] = [0.0] * (runs.stop - runs.start)
                for place in range(element.first_run, element.end_run):
                    self._runs.pop(place, None)
            self._sum()

    def _sum(self) -> None:
        self.content = Totals([worth if worth > 0 else 0 for worth in self._worth])
        self.chrome = Totals([-worth if worth < 0 else 0 for worth in self._worth])
        self.share = Totals(self._share)
