"""The links on a page."""

from typing import Literal

from crawler_factory.content.head import base_of
from crawler_factory.content.page import Page
from crawler_factory.core.model import Model
from crawler_factory.urls import FILE_TYPES, is_readable_document, normalise

_FOLLOWED = ":not([rel~=nofollow i])"
_LINKS = f"a[href]{_FOLLOWED}, area[href]{_FOLLOWED}, link[rel~=next i][href], frame[src]"
_MENUS: dict[Literal["footer", "navigation"], str] = {
    "footer": "footer, [role=contentinfo], #footer, .footer, .site-footer",
    "navigation": "nav, header, [role=navigation], [role=banner], #nav, #menu, #header, .nav, .navbar, .menu",
}


class MenuLink(Model):
    url: str
    label: str
    place: Literal["navigation", "footer"]
    position: int
    """Its order within that place, from 1."""


def links_on(page: Page) -> list[str]:
    """The distinct web addresses that the page links to and does not mark `nofollow`, in page order."""
    base = base_of(page)
    targets = dict.fromkeys(
        (node.attrs.get("href") or node.attrs.get("src") or "").partition("#")[0]
        for node in page.tree.css(_LINKS)
    )
    return list(dict.fromkeys(filter(None, (normalise(target, base) for target in targets if target))))


def next_page(page: Page) -> str:
    """Where its `rel=next` leads, or nothing."""
    link = page.tree.css_first(":is(a, link)[rel~=next i][href]")
    return (link and normalise(link.attrs.get("href") or "", base_of(page))) or ""


def menu_links(page: Page) -> list[MenuLink]:
    base = base_of(page)
    taken: set[int] = set()
    menus: dict[str, list[MenuLink]] = {}
    for place, containers in _MENUS.items():  # The footer first, since it often holds a `nav`.
        labels: dict[str, str] = {}
        # Spelt out, since lexbor looks only at the parent for an ancestor inside :is().
        for node in page.tree.css(", ".join(f"{menu} a[href]{_FOLLOWED}" for menu in containers.split(", "))):
            href = node.attrs.get("href") or "#"
            if node.mem_id not in taken and not href.startswith("#") and (url := normalise(href, base)):
                label = " ".join(node.text(separator=" ").split()) or node.attrs.get("aria-label") or ""
                labels[url] = labels.get(url) or label[:120]
            taken.add(node.mem_id)
        menus[place] = [
            MenuLink(url=url, label=label, place=place, position=position)
            for position, (url, label) in enumerate(labels.items(), 1)
        ]
    return menus["navigation"] + menus["footer"]


def document_links(page: Page) -> dict[str, str]:
    """The PDFs and Office files that it links to, each with the text of its first link that has any."""
    base, found = base_of(page), dict[str, str]()
    for node in page.tree.css(
        ", ".join(f'a[href*=".{ending}" i]{_FOLLOWED}' for ending in FILE_TYPES if len(ending) == 3)
    ):
        if (url := normalise(node.attrs.get("href") or "", base)) and is_readable_document(url):
            found[url] = found.get(url) or " ".join(node.text(separator=" ").split())[:200]
    return found
