"""Selectors that will still work on the template's other pages, and after the site's next build."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode, SelectolaxError

from crawler_factory.content import Page
from crawler_factory.core.errors import UsageError
from crawler_factory.extract.names import OF_ONE_PAGE, roles_in
from crawler_factory.extract.visible_tree import Element, VisibleTree

SELF_EXPLAINING_TAGS = frozenset(
    {"body", "main", "article", "header", "footer", "aside", "nav", "form", "dialog"}
    | {"figure", "figcaption", "button", "label", "time", "address", "h1"}
)
NAMING_ATTRIBUTES = ("itemprop", "role", "rel", "data-testid", "data-component")

MAX_SELECTORS_TRIED = 70
MAX_MATCHES_READ = 100  # As in `css`, in js/sources.js.

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]{1,60}", re.ASCII)
_KIND_ATTRIBUTE = re.compile(
    r"data-(test(-id)?|qa|cy|module|element|block|widget|type|role|(component|block|module|widget)-(name|type))"
)
_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|[-_]\d+$|^(css|sc|jsx|svelte|astro|emotion|framer|ng|tw|dcr)-|\d[a-zA-Z]{3}|[a-z]{5}\d$"
    r"|-(?=[a-z]*[A-Z])(?![A-Z][a-z]+$)\w{5,6}$|[a-z][A-Z]{2,}[a-z]|([A-Z][a-z]?){3}|^[a-z]{1,2}[A-Z].{2,4}$"
)
# CSS modules: a readable name, then a hash, as in docItemContainer_Djhp or Post_body__x7Kq2.
_CSS_MODULE = re.compile(
    r"([A-Za-z][A-Za-z_-]{3,}?_+)(?=[\w-]*[A-Z\d])[A-Za-z\d][\w-]{3,5}|([a-z]+[A-Z][A-Za-z]+_)[\w-]{4}",
    re.ASCII,
)
_STYLING = re.compile(
    r"([mp][trblxyse]?|[wh]|z|d|u|bg|gap|col|min|max|top|left|right|font|flex|grid|text|align|justify|items|self"
    r"|space|border|rounded|shadow|overflow|order|leading|tracking|opacity|transition|float|pull|fs|fw|object"
    r"|position|display|cursor|animate|duration|size|color|padding|margin|aspect|inset|large|small|medium)-.*"
    r"|flex|grid|row|col|block|inline|relative|absolute|fixed|sticky|border|rounded|group|clearfix|clear|left"
    r"|right|center|active|current|selected|open|show|first|last|odd|even|[a-z]{1,2}|bold|small|large|uppercase|italic"
)


def selectors_of(element: Element) -> tuple[str, ...]:
    """The simple selectors that name this element by something lasting."""
    found = (element.tag,) if element.tag in SELF_EXPLAINING_TAGS else ()
    attributes = element.attributes
    if not attributes or element.tag == "body":
        return found
    named = [
        f'[{name}="{value}"]'
        for name in NAMING_ATTRIBUTES
        if (value := attributes.get(name)) and is_stable(value)
    ]
    if (id_ := attributes.get("id")) and _names_a_part_of_the_layout(id_, element):
        named.append(f"#{id_}")
    return (*found, *named, *_class_selectors(attributes.get("class") or ""))


def marks_of(element: Element) -> list[str]:
    """Selectors for a box by other marks than its name: a custom tag, a width or a data attribute."""
    found = [element.tag] if "-" in element.tag and is_stable(element.tag) else []
    # In a layout of tables, the menu's column has a fixed width and nothing else to know it by.
    width = element.attributes.get("width") or ""
    if element.tag == "td" and re.fullmatch(r"[0-9]{1,3}%?", width) and element.node.css_first("a"):
        found.append(f'td[width="{width}"]:has(a)')
    for name, value in element.attributes.items():
        if value and _KIND_ATTRIBUTE.fullmatch(name) and is_stable(value):
            found.append(f'[{name}="{value}"]')
    return found


@lru_cache(maxsize=20_000)
def is_stable(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _GENERATED.search(name)


def _names_a_part_of_the_layout(id_: str, element: Element) -> bool:
    """Sections and headings get their ids from one page's words."""
    from_the_text = element.tag in ("section", "dt", "a", "span", "h2", "h3", "h4") and id_.count("-") > 1
    if element.parent and element.parent.tag in ("h2", "h3", "h4"):
        return False
    in_a_manual = "section" in (element.tag, element.attributes.get("class")) and len(element.attributes) < 3
    if in_a_manual and id_ not in ("content", "main", "comments", "main-content"):
        return False
    return is_stable(id_) and bool(roles_in(id_)) and id_.count("-") < 4 and not from_the_text


@lru_cache(maxsize=20_000)
def _class_selectors(classes: str) -> tuple[str, ...]:
    names = classes.split()[:20]
    if any(name.startswith("sc-") for name in names):
        # Beside its own mark, styled-components puts a hash that may be all lower-case letters.
        names = [name for name in names if roles_in(name) or not re.fullmatch("[A-Za-z]{5,7}", name)]
    found = []
    for name in names:
        if _STYLING.fullmatch(name) or (OF_ONE_PAGE.match(name) and (len(names) > 4 or not roles_in(name))):
            continue
        if module := _CSS_MODULE.fullmatch(name):
            found.append(f'[class*="{module[1] or module[2]}"]')
        elif is_stable(name):
            found.append(f".{name}")
    return tuple(dict.fromkeys(found))


def select(page: Page, selector: str) -> list[LexborNode]:
    """What Cheerio would select. Lexbor has its own name for :contains."""
    try:
        return page.tree.css(selector.replace(":contains(", ":lexbor-contains("))
    except SelectolaxError:
        raise UsageError(f"{selector!r} is not a valid CSS selector.") from None


def selector_for_first(
    element: Element, visible_tree: VisibleTree, counts: Callable[[LexborNode], object] = lambda node: True
) -> str | None:
    """A short selector whose first match on the page, of those that count, is this element."""
    return next(_leading_to(element, visible_tree, counts), None)


def selectors_for(element: Element, visible_tree: VisibleTree, most: int) -> list[str]:
    """Several such, the most lasting first."""
    return list(islice(_leading_to(element, visible_tree, lambda node: True), most))


def _leading_to(
    element: Element, visible_tree: VisibleTree, counts: Callable[[LexborNode], object]
) -> Iterator[str]:
    for selector in islice(_selectors_reaching(element), MAX_SELECTORS_TRIED):
        match = next(filter(counts, visible_tree.page.tree.css(selector)[:MAX_MATCHES_READ]), None)
        if match and match.mem_id == element.node.mem_id:
            yield selector


def _selectors_reaching(element: Element) -> Iterator[str]:
    """The most lasting first: by its own name, by an ancestor's, then by its place in the template."""
    lineage = list(takewhile(lambda each: each.tag.isalnum(), islice(element.lineage(), 9)))
    own = _best_names(element)
    yield from own
    if not lineage:
        return
    for ancestor in lineage[1:6]:
        for outer in _best_names(ancestor)[:2]:
            yield from (f"{outer} {inner}" for inner in [*own[:2], element.tag])
    for step in (_by_tag, _by_position):
        path = ""
        for each in lineage:
            if path:
                yield from (f"{name}{path}" for name in _best_names(each)[:1])
            if (before := element_before(each.node)) and before.tag == "h1":
                yield f"h1 + {each.tag}{path}"
            path = f" > {step(each)}{path}"
        yield path.removeprefix(" > ")


def _best_names(element: Element) -> list[str]:
    return sorted(selectors_of(element), key=lambda selector: (not roles_in(selector), len(selector)))[:3]


def _by_tag(element: Element) -> str:
    return element.tag


def _by_position(element: Element) -> str:
    position, node = 1, element_before(element.node)
    while node:
        if node.tag == element.tag:
            position += 1
        node = element_before(node)
    return f"{element.tag}:nth-of-type({position})" if position > 1 else element.tag


def element_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before and not before.is_element_node:
        before = before.prev
    return before
