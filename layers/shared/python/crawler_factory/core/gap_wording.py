"""Every kind of gap, and the words for each of its cases."""

from typing import Literal

GapKind = Literal[
    "blocked",
    "crawler",
    "cut",
    "dead_letter",
    "dead_page",
    "document",
    "edit",
    "endless",
    "extractor",
    "hash_routes",
    "malformed",
    "few_samples",
    "mixed",
    "model",
    "near_duplicate",
    "noindex",
    "not_a_page",
    "not_followed",
    "off_site",
    "outage",
    "patterns",
    "paused",
    "relative",
    "robots",
    "sitemap",
    "sitemap_fault",
    "slash_twin",
    "subdomain",
    "tool",
    "twin",
    "twin_origin",
    "unrendered",
    "unselected",
    "view",
]

_PAGE_UNREAD = {"page": "A page could not be read: {detail}."}
_SITEMAP_UNREAD = {
    "unread": "A sitemap was not read: {detail}.",
    "partly_read": "A sitemap was not read whole: {detail}.",
    "unknown": "Could not tell whether there is a sitemap: {detail}.",
}
_NOT_DISCOVERED = {"undiscovered": "The site could not be discovered. {detail}"}
_NOT_ITSELF = "The site was not itself, as in an outage or behind a wall: many addresses"
_GIVEN_UP = "was given up, because the work on it failed again and again."


def _for_entries(words: str) -> dict[str, str]:
    return {"entries": f"Sitemap entries {words}", "seeds": f"Seeds {words}"}


WORDING: dict[GapKind, dict[str, str]] = {
    # Getting in
    "blocked": {
        "seeds_only": "The site refuses us, so only the seed list is used: {detail}.",
        **_PAGE_UNREAD,
        **_SITEMAP_UNREAD,
        **_NOT_DISCOVERED,
    },
    "robots": _PAGE_UNREAD | _for_entries("that robots.txt does not allow were left out."),
    "subdomain": {"": "A subdomain could not be read: {detail}."},
    "outage": {
        "failing": _NOT_ITSELF + " fail with a server's error, or give no answer.",
        "one_landing": _NOT_ITSELF + " end at one page, {about}.",
        "mass_loss": "So many pages have gone at once that the site may be "
        "broken, so this crawl's records are "
        "not kept. If they are still gone in an hour, a crawl will accept that.",
        "one_page": _NOT_ITSELF + " give nearly one page.",
        **_NOT_DISCOVERED,
    },
    # Sitemaps
    "sitemap": {
        "bad_index": "A sitemap index has entries that are not web addresses.",
        "vanished": "A sitemap that the blueprint rests on has vanished, and no other lists its pages. "
        "If that is meant, discover the site anew.",
        **_SITEMAP_UNREAD,
    },
    "sitemap_fault": {
        "status_404": "A sitemap is served with status 404, so search engines and Algolia skip it.",
        "preamble": "A sitemap has text before its XML, such as a PHP warning.",
        "feed": "A sitemap is an RSS or Atom feed, which not every crawler reads.",
        "plain_text": "A sitemap is plain text, which not every crawler reads.",
        "too_large": "A sitemap is larger than the 50 MB that the protocol allows.",
        "too_many": "A sitemap has more than the 50,000 entries that the protocol allows.",
        "other_host": "It is on another host, and Algolia keeps to verified domains.",
    },
    "malformed": _for_entries("that are not web addresses were left out."),
    "off_site": _for_entries("name another site, {about}, and were left out."),
    "relative": _for_entries("are relative, and were read as such."),
    "twin_origin": _for_entries("name {about}, and were taken to mean the site's real origin."),
    "dead_letter": {
        "sitemap": f"A sitemap {_GIVEN_UP}",
        "links": f"A batch of pages {_GIVEN_UP}",
        "crawl": f"A batch of pages {_GIVEN_UP}",
    },
    # Links
    "endless": {
        "index": "A sitemap index goes on making up further indexes, so it was cut.",
        "path": "Links whose path repeats /{about}/ again and again were cut.",
        "filters": "Links that pile up filters on {about} were cut.",
        "barren": "Pages at {about} go on without saying anything new, and were cut.",
    },
    "tool": {"": "Links that {about} were not followed."},
    "view": {
        "": "Links with ?{about}= show a page another way, and were left out.",
        "session_id": "Links carry a session id called {about}, which was taken out of them.",
    },
    "hash_routes": {
        "": "The site keeps pages behind #/ in their addresses, which Algolia's crawler takes for one page. "
        "They are not indexed. Give each a path of its own."
    },
    "not_followed": {
        "": "The sitemaps cover the site well, so some links that they lack were not followed.",
        "crawl": "Links lead to more unknown pages than one crawl follows. Discover the site anew.",
    },
    "paused": {"": "The time for following links ran out with links still to read. Resuming goes on."},
    # Pages
    "dead_page": _PAGE_UNREAD
    | {"soft": "Skipped, as it is what the site answers for a page that it does not have."},
    "document": {"": "A document was not read: {detail}."},
    "cut": {"": "It nests too deeply to be read to its end, so that links may have been missed."},
    "unrendered": {"": "A page is built by its scripts, and only its empty shell was read: {detail}."},
    "twin": {
        "canonical": "Pages whose canonical is another page of the site are left out.",
        "crawled": "Skipped, as a copy of another page.",
        "untranslated": "Skipped, as it only repeats the page in another language.",
    },
    "slash_twin": {
        "": "URLs that are listed both with a trailing slash and without are counted once in the categories."
    },
    "near_duplicate": {
        "": "Some sampled pages have nearly the text of another, such as {about}. Both are kept."
    },
    "not_a_page": {"": "Skipped, as a redirect stub or not HTML."},
    "noindex": {"": "Skipped, as marked noindex."},
    "unselected": {"": "Skipped, as it turned out to be in no selected category."},
    # The blueprint
    "few_samples": {
        "": "The site's Crawl-delay left time for few samples, so no type is sure. Resuming reads more."
    },
    "mixed": {"": "Some {about} pages look no different from {detail} pages."},
    "model": {
        "withheld": "No text went to the language model, as the site {detail}. "
        "Its owner can allow that when starting a discovery.",
        "failed": "The language model gave no vote: {detail}.",
    },
    "extractor": {
        "sample": "The extractor for {about} failed on a sample: {detail}.",
        "error": "{detail}",
        "fault": "Extracted with a fault: {detail}.",
    },
    "patterns": {"": "The URL patterns do not send a page to exactly the crawler that it belongs to."},
    "edit": {"": "{detail}"},
    "crawler": {
        "no_account": "The crawlers were not checked: there is no Algolia account.",
        "failed": "{about} was not checked: {detail}",
    },
}
