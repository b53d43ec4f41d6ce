"""Telling a bot wall's page from the site's own."""

import re
from collections.abc import Mapping

HEAD_BYTES = 32 * 1024

# Marks that only the wall's own page has. Scripts that a wall also adds to real pages do not count.
_WALLS = {
    "Cloudflare": rb"window\._cf_chl_opt|cf-browser-verification|id=.cf-error-details",
    "Imperva": rb"Incapsula incident ID|<title>Pardon Our Interruption",
    "DataDome": rb"captcha-delivery\.com/[ci]\.js|geo\.captcha-delivery\.com",
    "HUMAN": rb"id=.px-captcha",
    "Akamai": rb"errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net|sec-if-cpt-container",
    "AWS WAF": rb"window\.gokuProps",
    "Sucuri": rb"sucuri_cloudproxy_js|<title>Sucuri WebSite Firewall",
    "F5": rb"The requested URL was rejected\. Please consult",
    "Anubis": rb"id=.anubis_challenge",
    "a bot wall": rb"(?i:<title>\s*(?:just a moment|attention required!? \| cloudflare"
    rb"|checking your browser[^<]{0,60}|one moment, please|(?:please )?verify (?:that )?you are (?:a )?human"
    rb"|are you a (?:robot|human)|human verification|ddos-guard|vercel security checkpoint)"
    rb"(?:\W|&hellip;){0,8}</title>)",
}
_MARKS = {wall: re.compile(marks) for wall, marks in _WALLS.items()}
_DENIED = re.compile(
    rb"<title>\s*(?:access denied|request (?:rejected|blocked)|403 forbidden)\W{0,4}</title>", re.I
)
_SHOWS_CODE = re.compile(rb"<(?:article|pre|code)[\s>]")
_UNSEEN = re.compile(rb"(?is)<(script|style|noscript|title)\b.*?(?:</\1>|\Z)|<[^>]*>?")
_PARAGRAPH = re.compile(rb"(?is)<p[\s>].*?(?:</p>|\Z)")
_OWN_LINK = re.compile(rb"(?i)<a\s[^<>]*href=.?/")
_SETS_COOKIE = re.compile(rb"document\.cookie\s*=[^=]")
_RELOADS = re.compile(rb"location\.reload\(|location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(")
MOST_WORDS_ON_A_WALL = 200
MOST_WORDS_ON_AN_INTERSTITIAL = 30
MOST_LINKS_ON_A_WALL = 2


def wall_in(status: int, headers: Mapping[str, str], head: bytes) -> str | None:
    """The name of the wall that answered in the site's place, if one did."""
    if headers.get("cf-mitigated") == "challenge":
        return "Cloudflare"
    if headers.get("x-amzn-waf-action") in ("challenge", "captcha"):
        return "AWS WAF"
    head = head[:HEAD_BYTES]
    # Walls that answer 200 are small, and an article about them is not one.
    if status == 200 and (len(head) == HEAD_BYTES or _SHOWS_CODE.search(head) or b"<loc>" in head):
        return None
    # Cloudflare's error page also reports a server that is down.
    if status >= 500 and status != 503:
        return None
    if status != 200 and (wall := _marked(head)):
        return wall
    wall = _marked(_PARAGRAPH.sub(b"", head) if b"<h1" in head else head)
    is_suspect = wall or (status == 200 and _DENIED.search(head))
    if not (is_suspect or (_SETS_COOKIE.search(head) and _RELOADS.search(head))):
        return None
    words, links = len(_UNSEEN.sub(b" ", head).split()), len(_OWN_LINK.findall(head))
    if is_suspect:
        is_bare = words <= MOST_WORDS_ON_A_WALL and links <= MOST_LINKS_ON_A_WALL
        return (wall or "a bot wall") if is_bare else None
    # With no maker's mark, only a page that does nothing but set a cookie and reload is one.
    is_bare = words <= MOST_WORDS_ON_AN_INTERSTITIAL and not links and b" src=" not in head
    return "a bot wall" if is_bare and head.lstrip().startswith(b"<") else None


def _marked(head: bytes) -> str | None:
    return next((wall for wall, marks in _MARKS.items() if marks.search(head)), None)
