"""Finds a field's source by looking for a known shape in the page, where finders.py would weigh many."""

import re
from collections.abc import Callable
from html import unescape
from urllib.parse import unquote

from crawler_factory.content import Page, Source
from crawler_factory.extract.selectors import is_stable, select, selectors_of
from crawler_factory.extract.text_plan import Sample

_PUBLICATION_META = re.compile(
    r"publish(ed)?[-_]?(date|time|at)|date[-_.]?(published|issued|created)|pub(lication)?[-_]?date|^(\w+\.)?date$",
    re.I,
)
JSON_LD = 'script[type*="ld+json"]'
_DECLARED_INGREDIENTS = re.compile(r'"recipeIngredient"\s*:\s*\[((?:[\s,]|"(?:[^"\\]|\\.)*")*)\]')
_WORD_OR_NUMBER = re.compile(r"\d+|[^\W\d]+")
_INGREDIENTS = re.compile(r"ingr[eé]di|zutaten|składniki|ингредиенты|材料|用料", re.I)


def published(sample: Sample) -> Source | None:
    """A <meta> of the date of publication, under any of the many names that it goes by."""
    for node in sample.visible_tree.page.tree.css("meta[content]"):
        for key in ("name", "property", "itemprop"):
            name = node.attributes.get(key) or ""
            if re.fullmatch(r"[\w.:-]+", name, re.ASCII) and _PUBLICATION_META.search(name):
                return Source(kind="css", query=f'meta[{key}="{name}"]')
    return None


def codes_in(url: str) -> list[str]:
    """The parts of an address's path that could be an article number."""
    path = unquote(url).partition("?")[0].split("/", 3)[-1]
    return re.findall(r"(?<![A-Za-z\d])(?=[A-Z]*\d)[A-Z\d]{6,}(?![A-Za-z\d])|\d{5,}", path)


def product_id(sample: Sample) -> Source | None:
    """The form field or data attribute that repeats the code in the page's address."""
    codes = codes_in(sample.visible_tree.page.url)
    for element in sample.visible_tree.elements if codes else ():
        for attribute, value in element.attributes.items():
            if value not in codes:
                continue
            name = element.attributes.get("name") or ""
            if attribute == "value" and is_stable(name):
                query = f'[name="{name}"]'
            elif attribute.startswith("data-") and is_stable(attribute):
                query = f"[{attribute}]"
            else:
                continue
            if (first := sample.visible_tree.page.tree.css_first(query)) and first.attributes.get(
                attribute
            ) == value:
                return Source(kind="css", query=query, attribute=attribute)
    return None


def ingredients(sample: Sample) -> Source | None:
    """The items of the list that is named for ingredients, or that follows such a heading."""
    named = [selector for selector in sample.matches if _INGREDIENTS.search(selector)]
    queries = [selector + items for selector in named for items in (" li", " tr", " p", "", " > * > div")]
    for element in sample.visible_tree.elements:
        if element.tag in ("h2", "h3", "h4", "h5", "p") and sample.visible_tree.words[element] < 5:
            word = re.match(r"\w+", sample.visible_tree.text_of(element))
            if word and _INGREDIENTS.match(word[0]):
                heading = f'{element.tag}:contains("{word[0]}")'
                queries += [f"{heading} {after}" for after in ("+ ul li", "+ * li", "+ * tr")]
    return _likeliest_ingredients(queries, sample) or _likeliest_ingredients(_measured_lists(sample), sample)


def _measured_lists(sample: Sample) -> list[str]:
    """Selectors for the items of unnamed lists in which several lines start with an amount."""
    queries = []
    for element in sample.visible_tree.elements:
        if element.tag == "ul" and element.parent and sample.hope[element] > 0:
            items = [item.text().strip() for item in element.node.css("li")]
            if sum(bool(re.match(r"[\d¼½¾]", item)) for item in items) >= max(2, len(items) / 3):
                queries += [f"{name} > ul > li" for name in selectors_of(element.parent)]
    return queries


def shows_more_than_declared(page: Page, source: Source) -> bool:
    """Whether the list shown is the JSON-LD's and more: some sites leave out amounts, or whole groups."""
    shown = [node.text(separator=" ") for node in select(page, source.query)]
    scripts = " ".join(script.text() for script in page.tree.css(JSON_LD))
    declared = _DECLARED_INGREDIENTS.search(scripts)
    if not declared or len(set(shown)) < 0.8 * len(shown):
        return False
    unescaped = re.sub(r"\\u([\da-fA-F]{4})", lambda code: chr(int(code[1], 16)), declared[1])
    ours, theirs = (_WORD_OR_NUMBER.findall(text.lower()) for text in (" ".join(shown), unescape(unescaped)))
    return len(set(theirs) - set(ours)) <= 0.1 * len(set(theirs)) and len(ours) >= 1.3 * len(theirs)


def _likeliest_ingredients(queries: list[str], sample: Sample) -> Source | None:
    scores = {query: _likeness_to_ingredients(query, sample) for query in queries}
    best = max(scores, key=scores.__getitem__, default="")
    return Source(kind="css", query=best) if best and scores[best] > 1.1 else None


def _likeness_to_ingredients(query: str, sample: Sample) -> float:
    items = [" ".join(node.text().split()) for node in select(sample.visible_tree.page, query)]
    measured = {item for item in items if re.search(r"[\d¼½¾]", item) and 6 < len(item) < 150}
    short = {item for item in items if 2 < len(item) < 80} - measured
    return len(measured) + 0.3 * len(short) - (len(items) - len(measured) - len(short))


LOOKUPS: dict[str, Callable[[Sample], Source | None]] = {
    lookup.__name__: lookup for lookup in (published, product_id, ingredients)
}
