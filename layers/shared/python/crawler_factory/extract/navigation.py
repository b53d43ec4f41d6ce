"""Finds where a site says that a page is: in its breadcrumbs, and in its menu."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from crawler_factory.content import Page, Source, base_of, text_of
from crawler_factory.extract.names import any_of, roles_in
from crawler_factory.extract.selectors import element_before, select, selector_for_first, selectors_of
from crawler_factory.extract.text_plan import Sample
from crawler_factory.extract.visible_tree import Element, VisibleTree
from crawler_factory.urls import is_language, normalise, origin_of, path_of, without_index_file

# Where the common documentation generators name the part of the manual that a page is in.
SECTION_SELECTORS = (
    ".menu__link--sublist.menu__link--active",
    ".md-tabs__item--active",
    ".VPSidebarItem.has-active .text",
    ".sidebar-heading.open",
    ".nav-item-1 a",
    ".navbar__link--active",
    '.navheader th[width="60%"]',
    ".toctree-l1.current > a",
    ".navbar .dropdown.active > a",
)
LONGEST_NAME = 60
MOST_CRUMBS = 10
LIST_TAGS = ("ul", "ol", "nav", "div", "dl")
MENUS = any_of("menu", "side", "contents")
_NAMED_AS_CRUMBS = re.compile("crumb|pankuzu|topic-?path|pathway|ariane|rootline|kruimel|migas", re.I)
_BETWEEN_CRUMBS = re.compile("[>›»＞→/]")


def breadcrumbs(sample: Sample) -> Source | None:
    """A box that is named as breadcrumbs, or else a line of links with arrows between them."""
    visible_tree = sample.visible_tree
    boxes = [
        each for each in visible_tree.elements[1:] if 0 < each.end_run - each.first_run < 3 * MOST_CRUMBS
    ]
    named = (box for box in boxes if _NAMED_AS_CRUMBS.search(" ".join(_names_of(box))))
    for box in (*named, *_lines_with_arrows(visible_tree)):
        links = box.node.css("a[href]")
        if 0 < len(links) <= MOST_CRUMBS and not box.node.css_first("h1, h2"):
            plain_id = [f"#{box.attributes['id']}"] if (box.attributes.get("id") or "").isalpha() else []
            for query in (*plain_id, selector_for_first(box, visible_tree)):
                if query and query.isascii() and not query.isalpha():
                    return Source(kind="breadcrumbs", query=query)
    return None


def sections(samples: Sequence[Sample]) -> list[Source]:
    """The best sources of the name of a page's section. One that tells the samples apart comes first."""
    pages = [sample.visible_tree.page for sample in samples]
    candidates = [Source(kind="css", query=query) for query in SECTION_SELECTORS]
    if trail := next(filter(None, map(breadcrumbs, samples)), None):
        candidates.insert(4, trail.model_copy(update={"skip": _shared_crumbs(pages, trail.query)}))
    queries = (query for sample in samples for query in _headings_over_own_link(sample.visible_tree))
    candidates += [Source(kind="menu", query=query) for query in islice(dict.fromkeys(queries), 12)]
    headings = [text_of(page.tree.css_first("h1")) for page in pages]

    def rank(source: Source) -> tuple[bool, bool, bool]:
        names = [_section_by(source, page) for page in pages]
        given = [name for name in names if name]
        is_the_title = 2 * sum(name == heading for name, heading in zip(names, headings, strict=True)) > len(
            names
        )
        return is_the_title, len(set(given)) < 2, 2 * len(given) < len(names)

    chosen = []
    for source in sorted((each for each in candidates if any(_section_by(each, p) for p in pages)), key=rank):
        if unnamed := [page for page in pages if _section_by(source, page)]:
            chosen.append(source)
            pages = [page for page in pages if page not in unnamed]
    return chosen[:3]


def _section_by(source: Source, page: Page) -> str:
    if source.kind == "breadcrumbs":
        names = [name for name, _ in _crumbs(page, source.query)]
        name = names[min(source.skip, len(names) - 1)] if names else ""
    else:
        nodes = select(page, source.query)
        if source.kind == "menu":
            nodes = [node for node in nodes if _links_to_itself(page, _list_after(node))]
        name = next(filter(None, map(text_of, nodes)), "")
    return name if len(name) < LONGEST_NAME else ""


def _crumbs(page: Page, query: str) -> list[tuple[str, str]]:
    """Each name with what it leads to in any language. As `breadcrumbs` in js/navigation.js."""
    box, crumbs = page.tree.css_first(query), []
    logo = page.tree.css_first("[class*=logo] a[href], a[href][class*=logo]")
    home = without_index_file(normalise((logo and logo.attrs["href"]) or "/", base_of(page)) or "")
    items: list[LexborNode] = [] if not box else box.css("li" if len(box.css("li")) > 1 else "a[href]")
    for item in items:
        link, name = item.css_first("a[href]"), _BETWEEN_CRUMBS.sub("", text_of(item)).strip()
        target = without_index_file(normalise(link.attrs["href"] or "", base_of(page)) or "") if link else ""
        folders = [each for each in path_of(target or page.url).split("/") if each and not is_language(each)]
        is_home = (
            name.lower() == "home"
            or target == home
            or (target and (not folders or origin_of(target) != origin_of(page.url)))
        )
        is_itself = item is items[-1] and target in ("", without_index_file(page.url))
        if name and not is_home and not is_itself:
            crumbs.append((name, "/".join(folders) if target else name))
    return crumbs


def _shared_crumbs(pages: Sequence[Page], query: str) -> int:
    trails = [[target for _, target in crumbs] for page in pages if (crumbs := _crumbs(page, query))]
    shared = takewhile(lambda targets: len(set(targets)) == 1, zip(*trails, strict=False))
    return len(list(shared)) if len(trails) > 1 else 0


def _lines_with_arrows(visible_tree: VisibleTree) -> Iterator[Element]:
    for paragraph in visible_tree.paragraphs[:150]:
        between = [run.text for run in paragraph.runs[1:-1] if not run.element.in_link]
        has_arrows = between and all(_BETWEEN_CRUMBS.fullmatch(text) and text != "/" for text in between)
        if has_arrows and paragraph.runs[0].element.in_link:
            yield paragraph.owner


def _headings_over_own_link(visible_tree: VisibleTree) -> Iterator[str]:
    """Selectors for the headings of the menus' lists that hold a link to this page, outermost first."""
    by_node = {element.node.mem_id: element for element in visible_tree.elements}
    for link in _links_to_itself(visible_tree.page, visible_tree.page.tree.css("li a[href]"))[:4]:
        lineage = list(islice(by_node[link.mem_id].lineage(), 1, 12)) if link.mem_id in by_node else []
        for box in reversed(lineage[:8]):
            before = element_before(box.node)
            heading = by_node.get(before.mem_id) if before else None
            if heading and box.tag in LIST_TAGS and heading.tag.isalnum():
                is_short = 0 < len(visible_tree.text_of(heading)) < LONGEST_NAME
                if is_short and heading.end_run - heading.first_run <= 2:
                    classes = [each for each in selectors_of(heading) if each[0] == "."][:1]
                    around = [name for each in lineage if each.holds(heading) for name in selectors_of(each)]
                    menu = next((name for name in around if roles_in(name) & MENUS), None)
                    if menu:
                        yield f"{menu} {heading.tag}{''.join(classes)}"


def _links_to_itself(page: Page, links: list[LexborNode]) -> list[LexborNode]:
    """As `menuSection` in js/navigation.js."""
    base, own = base_of(page), without_index_file(page.url)
    name = own.rpartition("/")[2]

    def leads_here(link: LexborNode) -> bool:
        href = link.attrs["href"] or "#"
        if href == "#":
            return bool(re.search("current|active", link.attrs.get("class") or ""))
        is_likely = "#" not in href and (name in href or href.startswith((".", "index")))
        return is_likely and without_index_file(normalise(href, base) or "") == own

    return list(filter(leads_here, links))


def _list_after(heading: LexborNode) -> list[LexborNode]:
    after = heading.next
    while after and not after.is_element_node:
        after = after.next
    return after.css("a[href]") if after and after.tag in LIST_TAGS else []


def _names_of(element: Element) -> list[str]:
    return [element.attributes.get(name) or "" for name in ("class", "id", "aria-label", "itemtype")]
