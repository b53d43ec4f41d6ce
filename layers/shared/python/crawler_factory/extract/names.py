"""What an element's tag, class and id say about its role on the page."""

import re
from functools import lru_cache

Role = int
"""A set of bits, one for each entry of VOCABULARY."""

VOCABULARY = {
    "menu": "nav navbar navigation menu menubar megamenu submenu dropdown topbar toolbar skip drawer",
    "trail": "breadcrumb breadcrumbs crumbs pagination pager paging prev previous next navheader navfooter",
    "header": "header masthead banner head",
    "footer": "footer contentinfo colophon copyright foot bottom",
    "side": "aside sidebar side rail complementary widget widgets secondary sphinxsidebar",
    "related": "related recommended recommendations recent popular trending latest more similar "
    "upsell upsells suggested recirc recirculation also teaser readmore",
    "share": "share sharing social socials follow sharedaddy print like likes vote reactions feedback",
    "advert": "ad ads advert advertisement sponsor sponsored promo promotion affiliate disclosure disclaimer",
    "appeal": "newsletter subscribe subscription signup cta optin donate paywall login register",
    "overlay": "cookie cookies consent gdpr modal popup dialog overlay tooltip onetrust lightbox popover",
    "comments": "comment comments respond disqus discussion replies",
    "reviews": "review reviews rating ratings testimonial testimonials",
    "author": "author authors byline bio writer contributor contributors username creator poster bylines",
    "meta": "meta metadata date time published posted updated timestamp dateline stats signature",
    "tags": "tags tag categories category topics labels badge catlinks",
    "contents": "toc tableofcontents jump toctree",
    "caption": "caption figcaption credit credits figure gallery video player photo",
    "control": "form button btn label search filter filters facet facets sort actions cart controls edit",
    "hidden": "hidden hide sr visually invisible offscreen noprint mobile",
    "card": "card cards tile carousel slider swiper slick slide grid item",
    "main": "main primary",
    "article": "article post entry story blog",
    "body": "content body text prose richtext rich rte wysiwyg markdown copy paragraph document cooked",
    "message": "message reply answer question postbody thread topic",
    "details": "description details specs specifications features overview summary intro",
    "faq": "faq faqs accordion tab tabs tabpanel",
    "product": "product products price pdp",
    "title": "title headline heading hero",
    "list": "ul ol dl",
    "table": "table",
    "code": "pre highlight blockquote",
}
ROLES = {name: 1 << bit for bit, name in enumerate(VOCABULARY)}
_ROLE_OF_WORD = {word: ROLES[name] for name, words in VOCABULARY.items() for word in words.split()}


def any_of(*names: str) -> Role:
    return sum(ROLES[name] for name in names)


CHROME = any_of(
    *("menu", "trail", "footer", "side", "related", "share", "advert", "appeal", "overlay"),
    *("comments", "author", "meta", "tags", "contents", "control"),
)
CONTENT = any_of("main", "article", "body", "message", "details")

NAMING_ATTRIBUTES = ("class", "id", "role", "itemprop", "data-testid", "data-component")
# A CMS lists a page's own terms and state among its classes; these say nothing of the element.
OF_ONE_PAGE = re.compile(r"(tag|category|author|product_cat|product_tag|format|status|has|is|no|with)-")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def roles_of(tag: str, attributes: dict[str, str | None]) -> Role:
    roles = _ROLE_OF_WORD.get(tag, 0)
    if attributes:
        for attribute in NAMING_ATTRIBUTES:
            if value := attributes.get(attribute):
                roles |= roles_in(value[:300])
        style = attributes.get("style") or ""
        if "hidden" in attributes or attributes.get("aria-hidden") == "true" or "none" in style[:60]:
            roles |= ROLES["hidden"]
    return roles


@lru_cache(maxsize=20_000)
def roles_in(names: str) -> Role:
    roles = 0
    kept = names.split()
    for name in kept:
        if len(kept) < 5 or not OF_ONE_PAGE.match(name):
            for word in _WORD.findall(name):
                roles |= _ROLE_OF_WORD.get(word.lower(), 0)
    return roles
