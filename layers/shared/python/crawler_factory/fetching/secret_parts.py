"""The parts of the owner's headers that a site may repeat by themselves."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from crawler_factory.fetching.echoes import Secret

# In "a secret garden", the word labels nothing.
_ANY_LABEL = r"pass(?:word|wort|wd|phrase|code|e)?|pwd?|secret(?! \w)|token|bearer|credentials?"
# These open no door, and a page says them for its own reasons, as in <html lang="en">.
_PREFERENCE = re.compile(
    r"(?:.*[_.-])?(?:lang|language|locale|currency|country|region|timezone|tz|theme)", re.IGNORECASE
)
_ORDINARY_HEADER = re.compile(
    r"accept(?:-.*)?|cache-control|pragma|content-type|origin|referer|sec-.*|x-forwarded-(?:host|proto)",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"\d?|true|false|yes|no|on|off", re.IGNORECASE)


def secrets_in(headers: Mapping[str, str]) -> Iterator[Secret]:
    for name, value in headers.items():
        if _ORDINARY_HEADER.fullmatch(name):
            continue
        if name.lower() == "cookie":
            yield from _of_pairs(value.split(";"))
            continue
        scheme, _, token = value.partition(" ")
        yield from _named(name, value)
        if token:
            yield from _named(name, token)
            yield from _named(name, token.rpartition(" ")[2])
        if scheme.lower() == "basic":
            yield from _of_basic(token)
        elif name.lower() == "authorization" and "=" in token.rstrip("="):
            yield from _of_pairs(token.split(","))


def _of_pairs(pairs: list[str]) -> Iterator[Secret]:
    for pair in pairs:
        name, equals, value = pair.strip().partition("=")
        if not equals:
            name, value = "cookie", name
        value = value.strip().strip('"')
        # A server decodes a cookie before its program sees it.
        for form in dict.fromkeys([value, unquote(value)]):
            yield from _named(name.strip(), form)


def _of_basic(token: str) -> Iterator[Secret]:
    try:
        pair = b64decode(token).decode(errors="replace")
    except ValueError:
        return
    user, _, password = pair.partition(":")
    # With no password, the user's name is an API key.
    if secret := password or user:
        yield Secret(pair, f"{_ANY_LABEL}|basic|auth")
        # As in ["ann", "tea"] and "ann / tea".
        after_user = rf"|{re.escape(user)}(?: /|(?=[\"',:]))" if user not in ("", secret) else ""
        yield Secret(secret, _ANY_LABEL + after_user)


def _named(name: str, value: str) -> Iterator[Secret]:
    if not (_PREFERENCE.fullmatch(name) or _SWITCH.fullmatch(value)):
        # X-Token is HTTP_X_TOKEN to CGI.
        spelt = "[-_]".join(map(re.escape, re.split("[-_]", name)))
        yield Secret(value, f"{_ANY_LABEL}|{spelt}" if name else _ANY_LABEL)
