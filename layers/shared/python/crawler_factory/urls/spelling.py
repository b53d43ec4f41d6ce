"""One spelling for each URL: parsed as a browser does, then RFC 3986, less fragment and tracking."""

import re
import string
from urllib.parse import quote

import ada_url

MAX_URL_LENGTH = 8000

TRACKING_PARAMETERS = (
    *("utm_*", "mtm_*", "pk_campaign", "pk_kwd", "_ga", "_gl", "_hsenc", "_hsmi", "__hs*", "hsctatracking"),
    *("gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "srsltid", "fbclid", "igshid", "msclkid"),
    *("twclid", "ttclid", "yclid", "mc_cid", "mc_eid", "mkt_tok", "phpsessid", "jsessionid", "sessionid"),
)
TRACKING = "(?i:" + "|".join(name.replace("*", r"\w*") for name in TRACKING_PARAMETERS) + ")"

_is_tracking = re.compile(rf"{TRACKING}(?:=|$)").match
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_TO_RESPELL = re.compile(r"%[0-9A-Fa-f]{2}|[^A-Za-z0-9\-._~!$&'()*+,;=:@/?\[\]]")
_PARTS = re.compile(
    r"(https?://)(?:[^/]*@)?([\w-]++(?:\.[\w-]++)*+|\[[\w:.]+\])\.?(:\d+)?(/[^?#]*)\??([^#]*)"
)
_PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def normalise(url: str, base: str | None = None) -> str | None:
    """The URL's one spelling, or None if it is not a web address."""
    url = url.strip().strip("\ufeff\u200b")
    if len(url) > MAX_URL_LENGTH:
        return None
    if not url.isascii():
        url = _STRAY_BYTE.sub(lambda stray: quote(stray[0], errors="surrogateescape"), url)
    try:
        parts = _PARTS.match(ada_url.join_url(base, url) if base else ada_url.normalize_url(url))
    except ValueError:
        return None
    if not parts:
        return None
    scheme, host, port, path, query = parts.groups("")
    path = _TO_RESPELL.sub(_respell, path)
    if ";" in path and (bare := _PATH_SESSION.sub("", path)) != path:
        return normalise(f"{scheme}{host}{port}{bare}?{query}")  # It may have hidden a `..`.
    if query:
        pairs = _TO_RESPELL.sub(_respell, query).split("&")
        query = "&".join(pair for pair in pairs if pair and not _is_tracking(pair))
    url = scheme + host + port + path + (query and f"?{query}")
    return url if len(url) <= MAX_URL_LENGTH else None


def _respell(found: re.Match[str]) -> str:
    text = found[0]
    if len(text) == 1:
        return quote(text)
    character = chr(int(text[1:], 16))
    return character if character in _UNRESERVED else text.upper()


def origin_of(url: str) -> str:
    """For a normalised URL, as are `host_of` and `path_of`."""
    end = url.find("/", len("https://"))
    return url if end < 0 else url[:end]


def host_of(url: str) -> str:
    authority = origin_of(url).partition("://")[2]
    return authority[1 : authority.index("]")] if authority[0] == "[" else authority.partition(":")[0]


def path_of(url: str) -> str:
    return url[len(origin_of(url)) :].partition("?")[0]
