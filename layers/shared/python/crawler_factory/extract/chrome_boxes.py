"""Finds the boxes that are surely no content, however small: menus, language switchers, tables of contents.

The text plan weighs a box against its page's length, so it passes over these on a long page. And it looks
only inside the root, while a page of a template that no sample had is read from its body.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import urldefrag

from crawler_factory.content import base_of
from crawler_factory.extract.known_text import KnownText
from crawler_factory.extract.names import CHROME, CONTENT, ROLES, roles_in
from crawler_factory.extract.selectors import is_stable, selectors_of
from crawler_factory.extract.visible_tree import INLINE, Element, Totals, VisibleTree
from crawler_factory.urls import language_root, normalise, origin_of, without_index_file

MOST_BOXES = 8
NEARLY_ALL = 0.95
MOSTLY_LINKS = 0.6
WORDS_OF_A_LABEL = 8
"""Beside a switcher's links, as in "Also in these languages:"."""
LEAST_ENTRIES = 3


def chrome_boxes(
    trees: Sequence[VisibleTree], roots: Sequence[str], drop: Sequence[str], known: KnownText
) -> list[str]:
    """Selectors for them, beyond those in `drop`."""
    pages = [_PageBoxes(tree, roots, drop, known) for tree in trees]
    ids = Counter(id_ for tree in trees for id_ in {each.attributes.get("id") for each in tree.elements})
    matches: dict[str, list[tuple[_PageBoxes, Element]]] = defaultdict(list)
    for page in pages:
        for box in page.tree.elements:
            id_ = box.attributes.get("id")
            shared_id = [f"#{id_}"] if id_ and ids[id_] > 1 and is_stable(id_) else []
            for selector in dict.fromkeys([*shared_id, *selectors_of(box)]):
                matches[selector].append((page, box))
    sure = [selector for selector, boxes in matches.items() if _is_chrome(selector, boxes, len(pages))]
    chosen: list[str] = []
    while sure and len(chosen) < MOST_BOXES:
        gains = {name: sum(page.words_left(box) for page, box in matches[name]) for name in sure}
        if sure := [name for name in sure if gains[name]]:
            chosen.append(max(sure, key=gains.__getitem__))
            for page, box in matches[chosen[-1]]:
                page.drop(box)
    return chosen


def _is_chrome(selector: str, boxes: list[tuple[_PageBoxes, Element]], page_count: int) -> bool:
    if any(INLINE.fullmatch(box.tag) or page.holds_the_root(box) for page, box in boxes):
        return False
    # A class that is only for layout may hold anything on the next page.
    is_named = selector.startswith("#") or bool(roles_in(selector) & (CHROME | ROLES["header"]))
    is_one_of_the_frame = page_count > 2 and len({page for page, _ in boxes}) == len(boxes) == page_count
    if roles_in(selector) & CONTENT and not roles_in(selector) & CHROME:
        return False
    if all(page.is_a_switcher(box) for page, box in boxes):
        return is_named or len(boxes) > 1
    if not (is_named or is_one_of_the_frame):
        # With so few pages, the text plan has had nothing to tell the site's own links by.
        return page_count <= 2 and all(
            page.is_mostly_links(box) and page.is_known_chrome(box) for page, box in boxes
        )
    if all(page.is_known_chrome(box) for page, box in boxes):
        return True
    lists = sum(page.is_a_table_of_contents(box) for page, box in boxes)
    return 2 * lists >= len(boxes) and all(page.is_mostly_links(box) for page, box in boxes)


class _PageBoxes:
    def __init__(
        self, tree: VisibleTree, roots: Sequence[str], drop: Sequence[str], known: KnownText
    ) -> None:
        self.tree, self._base = tree, base_of(tree.page)
        self._roots = next(filter(None, map(self._matching, roots)), [])
        self._is_left = [True] * len(tree.runs)
        for box in self._matching(", ".join(drop)) if drop else ():
            self.drop(box)
        self._linked = Totals([run.words * run.element.in_link for run in tree.runs])
        self._of_the_site = Totals([run.words * known.is_site_chrome(run.paragraph) for run in tree.runs])
        self._left_out = Totals([run.words * known.was_left_out(tree, run.paragraph) for run in tree.runs])

    def drop(self, box: Element) -> None:
        self._is_left[box.first_run : box.end_run] = [False] * (box.end_run - box.first_run)

    def words_left(self, box: Element) -> float:
        return sum(self.tree.runs[at].words for at in range(box.first_run, box.end_run) if self._is_left[at])

    def holds_the_root(self, box: Element) -> bool:
        return any(map(box.holds, self._roots))

    def is_mostly_links(self, box: Element) -> bool:
        return self._linked[box] >= MOSTLY_LINKS * self.tree.words[box]

    def is_known_chrome(self, box: Element) -> bool:
        least = NEARLY_ALL * self.tree.words[box]
        # A contact page's own text is often in every footer too.
        may_be_its_text = any(root.holds(box) for root in self._roots) and not self.is_mostly_links(box)
        return self._left_out[box] >= least or (self._of_the_site[box] >= least and not may_be_its_text)

    def is_a_switcher(self, box: Element) -> bool:
        if self.tree.words[box] - self._linked[box] > WORDS_OF_A_LABEL or not self._linked[box]:
            return False
        here = _in_any_language(self.tree.page.url)
        return all(
            "#" not in href and _in_any_language(normalise(href, self._base) or "") == here
            for _, href in self._links_in(box)
        ) and any(language_root(normalise(href, self._base) or "") for _, href in self._links_in(box))

    def is_a_table_of_contents(self, box: Element) -> bool:
        """Its links repeat the page's headings. The labels of tabs are like them, but stand nowhere else."""
        if not self.is_mostly_links(box):
            return False
        links = list(self._links_in(box))
        labels = [self.tree.text_of(link) for link, href in links if self._stays_on_the_page(href)]
        if len(labels) < max(LEAST_ENTRIES, len(links) / 4):
            return False
        headings = [
            text
            for each in self.tree.elements
            if each.tag[1:].isdigit() and not box.holds(each) and (text := self.tree.text_of(each))
        ]
        return 2 * sum(any(label in h or h in label for h in headings) for label in labels) > len(labels)

    def _stays_on_the_page(self, href: str) -> bool:
        address, fragment = urldefrag(href)
        return bool(fragment) and (not address or normalise(address, self._base) == self.tree.page.url)

    def _links_in(self, box: Element) -> Iterator[tuple[Element, str]]:
        for each in self.tree.elements[box.index : box.end]:
            if each.tag == "a" and each.end_run > each.first_run and (href := each.attributes.get("href")):
                yield each, href

    def _matching(self, selector: str) -> list[Element]:
        found = {node.mem_id for node in self.tree.page.tree.css(selector)}
        return [each for each in self.tree.elements if each.node.mem_id in found]


def _in_any_language(url: str) -> str:
    root = language_root(url)
    folder = root.rpartition("/")[0].removeprefix(origin_of(url)) if root else ""
    return folder + without_index_file(url).removeprefix(root or origin_of(url))
