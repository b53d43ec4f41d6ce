"""Languages and versions in paths, such as /pt-br/ and /v2.1/."""

import re

from crawler_factory.urls.spelling import origin_of, path_of

# ISO 639-1, less the codes that are far more often words or abbreviations in a path (ai, go, io, to, ...).
_CODE = (
    "af|am|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fr|ga|gl|gu|he|hi|hr|hu|hy|id|is|it"
    "|ja|ka|kk|km|kn|ko|lt|lv|mk|mn|mr|ms|mt|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te|th"
    "|tl|tr|uk|ur|uz|vi|zh|cn|jp|kr|tw|br|fil"
)
LANGUAGE = rf"(?i:(?:{_CODE})(?:[-_](?:[a-z]{{2}}|hans|hant|latn|419))?|[a-z]{{2}}[-_]en)"
_LANGUAGE = re.compile(LANGUAGE)
LANGUAGE_FOLDER = rf"(?:(?=[A-Za-z]{{2,3}}[-_/]){LANGUAGE}/)?+"
"""A pattern for an optional one. Its look ahead saves trying every code on a longer name."""
_VERSION = re.compile(r"v\d+(?:\.(?:\d+|x))*|\d+(?:\.(?:\d+|x))+|latest|stable|next|nightly|current")


def is_language(segment: str) -> bool:
    return bool(_LANGUAGE.fullmatch(segment))


def is_version(segment: str) -> bool:
    return bool(_VERSION.fullmatch(segment))


def language_root(url: str) -> str | None:
    """The URL up to its language, if that is one of its first two segments."""
    segments = path_of(url).split("/")[:3]
    place = next((place for place, segment in enumerate(segments) if is_language(segment)), None)
    return origin_of(url) + "/".join(segments[: place + 1]) if place else None
