"""Selectors that will still work on the template's other pages, and after the site's next build."""

import re
from functools import lru_cache

from crawler_factory.extract.names import OF_ONE_PAGE, roles_in
from crawler_factory.extract.outline import Element, Outline

SELF_EXPLAINING_TAGS = frozenset(
    {"body", "main", "article", "header", "footer", "aside", "nav", "form", "dialog"}
    | {"figure", "figcaption", "button", "label", "time", "address", "h1"}
)
NAMING_ATTRIBUTES = ("itemprop", "role", "rel", "data-testid", "data-component")

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]{1,60}", re.ASCII)
_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|[-_]\d+$|^(css|sc|jsx|svelte|astro|emotion|framer|ng|tw)-"
    r"|[a-z][A-Z]{2,}[a-z]|([A-Z][a-z]?){3}|^[a-z]{1,2}[A-Z].{2,4}$"
)
# CSS modules: a readable name, then a hash, as in docItemContainer_Djhp or Post_body__x7Kq2.
_CSS_MODULE = re.compile(r"([A-Za-z][A-Za-z_-]{3,}?_+)(?=[\w-]*[A-Z\d])[A-Za-z\d][\w-]{3,5}", re.ASCII)
_STYLING = re.compile(
    r"([mp][trblxyse]?|[wh]|z|d|u|bg|gap|col|min|max|top|left|right|font|flex|grid|text|align|justify|items|self"
    r"|space|border|rounded|shadow|overflow|order|leading|tracking|opacity|transition|float|pull|fs|fw|object"
    r"|position|display|cursor|animate|duration|size|color|padding|margin|aspect|inset|large|small|medium)-.*"
    r"|flex|grid|row|col|block|inline|relative|absolute|fixed|sticky|border|rounded|group|clearfix|clear|left"
    r"|right|center|active|current|selected|open|show|first|last|odd|even|bold|small|large|uppercase|italic"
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


@lru_cache(maxsize=20_000)
def is_stable(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _GENERATED.search(name)


def _names_a_part_of_the_layout(id_: str, element: Element) -> bool:
    """Sections and headings get their ids from one page's words."""
    from_the_text = element.tag in ("section", "dt", "a", "span", "h2", "h3", "h4") and id_.count("-") > 1
    in_a_manual = "section" in (element.tag, element.attributes.get("class")) and len(element.attributes) < 3
    if in_a_manual and id_ not in ("content", "main", "comments", "main-content"):
        return False
    return is_stable(id_) and bool(roles_in(id_)) and id_.count("-") < 4 and not from_the_text


@lru_cache(maxsize=20_000)
def _class_selectors(classes: str) -> tuple[str, ...]:
    names = classes.split()[:20]
    found = []
    for name in names:
        if _STYLING.fullmatch(name) or (OF_ONE_PAGE.match(name) and (len(names) > 4 or not roles_in(name))):
            continue
        if (module := _CSS_MODULE.fullmatch(name)) and not re.search(r"_[A-Z]?[a-z]+[A-Z][a-z]{2,}$", name):
            found.append(f'[class*="{module[1]}"]')
        elif is_stable(name):
            found.append(f".{name}")
    return tuple(dict.fromkeys(found))


def selector_for_first(element: Element, outline: Outline) -> str | None:
    """A short selector whose first match on the page is this element."""
    own = sorted(selectors_of(element), key=_telling_first)[:3]
    if element.tag.isalnum():
        own += [element.tag]
    above = [
        s
        for ancestor in list(element.lineage())[1:7]
        for s in sorted(selectors_of(ancestor), key=_telling_first)[:2]
    ]
    alone = [selector for selector in own if selector != element.tag or selector in SELF_EXPLAINING_TAGS]
    for selector in [*alone, *(f"{outer} {inner}" for outer in above for inner in own)]:
        match = outline.page.tree.css_first(selector)
        if match and match.mem_id == element.node.mem_id:
            return selector
    return None


def _telling_first(selector: str) -> tuple[bool, int]:
    return not roles_in(selector), len(selector)
