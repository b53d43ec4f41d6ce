"""What a page says about itself to crawlers."""

import re
from collections.abc import Mapping

from crawler_factory.content.page import Page
from crawler_factory.urls import normalise

_REFRESH = re.compile(r"\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_FOR_ONE_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")
_LINK_HEADER = re.compile(r"<([^>]*)>[^,<]*rel=\"?canonical", re.IGNORECASE)
STUB_SECONDS = 5


def base_of(page: Page) -> str:
    base = page.tree.css_first("base[href]")
    return (base and normalise(base.attributes["href"] or "", page.url)) or page.url


def canonical_of(page: Page, headers: Mapping[str, str]) -> str | None:
    if link := page.tree.css_first("link[rel~=canonical i][href]"):
        # One that is no web address, such as file:///, still makes a crawler skip the page.
        href = link.attributes["href"] or ""
        return normalise(href, base_of(page)) or href[:200]
    header = _LINK_HEADER.search(headers.get("link", ""))
    return normalise(header[1], page.url) if header else None


def refresh_target(page: Page) -> str | None:
    """Where a redirect stub sends its visitors. One in `noscript` is for visitors without scripts only."""
    for meta in page.tree.css("meta[http-equiv=refresh i][content]:not(noscript *)"):
        refresh = _REFRESH.match(meta.attributes["content"] or "")
        if refresh and float(refresh[1]) <= STUB_SECONDS:
            target = normalise(refresh[2], base_of(page))
            return target if target != page.url else None
    return None


def opt_outs(page: Page, headers: Mapping[str, str], agent: str) -> set[str]:
    """The robots directives, such as `noindex`, that the page's tags and headers address to `agent`."""
    agent = agent.lower()
    said = [
        meta.attributes["content"] or ""
        for meta in page.tree.css(f"meta[name=robots i][content], meta[name={agent} i][content]")
    ]
    for line in headers.get("x-robots-tag", "").lower().splitlines():
        addressed = _FOR_ONE_AGENT.match(line)
        if not addressed or addressed[1] == agent:
            said.append(addressed[2] if addressed else line)
    # "max-image-preview: none" is one directive, and not the directive "none".
    words = set(re.findall(r"[\w:-]+", re.sub(r":\s+", ":", ",".join(said).lower())))
    return words | {"noindex", "nofollow"} if "none" in words else words


def alternates(page: Page) -> dict[str, str]:
    """The page's address in each language that it names."""
    base = base_of(page)
    found = {
        link.attributes["hreflang"] or "": normalise(link.attributes["href"] or "", base)
        for link in page.tree.css("link[hreflang][href]")
    }
    return {code: url for code, url in found.items() if url and code and code != "x-default"}


def language_of(page: Page) -> str | None:
    root = page.tree.css_first("html[lang]")
    return (root.attributes["lang"] or "").strip()[:12] or None if root else None
