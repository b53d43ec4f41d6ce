"""What the samples of a template have in common, and so is no page's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from crawler_factory.content import language_of
from crawler_factory.extract.names import ROLES
from crawler_factory.extract.visible_tree import Element, Paragraph, VisibleTree
from crawler_factory.urls import language_root, origin_of, without_index_file

TITLE_SEPARATOR = re.compile(" [|·»•~–—-] | :: | ?｜ ?")  # As in `asTitle`, in js/values.js.
LEAST_PAGES = 4
SHARE_OF_PAGES = 0.75
SENTENCE_WORDS = 5
COMPARED_CHARACTERS = 80  # As in `mainText`, in js/text.js.
MOST_LINES = 40
MASTHEAD_RUNS = 20
CONTROLS = ("label", "button", "legend", "summary")


def site_names(visible_trees: Sequence[VisibleTree]) -> list[str] | None:
    """What the site calls itself in its tabs and its header. None if too few pages differ to tell."""
    tabs = sorted({each.tab_title for each in visible_trees} - {""})
    titles = [TITLE_SEPARATOR.split(tab) for tab in tabs]
    names = _whole_names(visible_trees)
    if len(titles) < 2:
        return names or None
    # The home page's tab has the name alone.
    names += sorted(_of_homes(visible_trees) & {parts[0] for parts in titles if len(parts) > 1})
    # Each language may have its own name at the end. At the start, a repeated part is often the title's own.
    for end, least in ((-1, max(2, len(titles) / 3)), (0, max(2, 0.7 * len(titles)))):
        while True:
            counts = Counter(parts[end] for parts in titles if len(parts) > 1)
            if not (shared := [part for part, count in counts.items() if count >= least]):
                break
            names += shared
            for parts in titles:
                if len(parts) > 1 and parts[end] in shared:
                    parts.pop(end)
    return list(dict.fromkeys(names))


def shared_headings(visible_trees: Sequence[VisibleTree]) -> set[str]:
    """Those that name the site or a section, since most pages of a language have them."""
    return set(_on_most_pages(visible_trees, lambda tree: [tree.text_of(each) for each in _headings(tree)]))


def _whole_names(visible_trees: Sequence[VisibleTree]) -> list[str]:
    """A tab's title or a header's heading that most pages have. The dates of one course share a title too."""

    def names_on(tree: VisibleTree) -> list[str]:
        in_header = [tree.text_of(each) for each in _headings(tree)[:3] if _is_in_the_masthead(each)]
        own = {tree.text_of(each) for each in _headings(tree)} - {*in_header}
        is_its_own = any(text and text in tree.tab_title for text in own)
        return in_header if is_its_own else [tree.tab_title, *in_header]

    return _on_most_pages(visible_trees, names_on)


def _on_most_pages(
    visible_trees: Sequence[VisibleTree], texts_of: Callable[[VisibleTree], list[str]]
) -> list[str]:
    by_language = defaultdict(list)
    for tree in {frozenset(each.text for each in tree.paragraphs): tree for tree in visible_trees}.values():
        by_language[language_of(tree.page)].append(tree)
    least = 2 if len(by_language) > 1 else 3
    return [
        text
        for trees in by_language.values()
        for text, count in Counter(text for tree in trees for text in dict.fromkeys(texts_of(tree))).items()
        if text and count >= max(least, 0.6 * len(trees))
    ]


def _headings(tree: VisibleTree) -> list[Element]:
    return [each for each in tree.elements if each.tag in ("h1", "h2", "h3")]


def _is_in_the_masthead(heading: Element) -> bool:
    is_a_link = heading.in_link or heading.node.css_first("a[href]") is not None
    return heading.first_run < MASTHEAD_RUNS and (
        is_a_link or any(each.roles & ROLES["header"] for each in heading.lineage())
    )


def _of_homes(visible_trees: Sequence[VisibleTree]) -> set[str]:
    homes = (
        each
        for each in visible_trees
        if without_index_file(each.page.url) in (origin_of(each.page.url), language_root(each.page.url))
    )
    return {each.tab_title for each in homes}


def repeated_lines(kept: Sequence[Sequence[Paragraph]]) -> list[str]:
    """Sentences and controls that are left in most pages' text, having no box of their own to be dropped by.

    A short plain line stays, however often it comes: it may be a label, or a value such as "Cotton".
    """
    pages = {frozenset(each.text for each in paragraphs): paragraphs for paragraphs in kept}
    counts = Counter(text for texts in pages for text in texts)
    least = max(LEAST_PAGES, SHARE_OF_PAGES * len(pages))
    lines = {
        paragraph.text: paragraph.words
        for paragraphs in pages.values()
        for paragraph in paragraphs
        if counts[paragraph.text] >= least and (paragraph.words >= SENTENCE_WORDS or _is_a_control(paragraph))
    }
    longest = set(sorted(lines, key=lines.__getitem__)[-MOST_LINES:])
    return list(dict.fromkeys(text[:COMPARED_CHARACTERS] for text in lines if text in longest))


def _is_a_control(paragraph: Paragraph) -> bool:
    return paragraph.link_words > paragraph.words / 2 or paragraph.owner.tag in CONTROLS
