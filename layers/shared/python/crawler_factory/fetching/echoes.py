"""Hides the secrets that a site repeats: a staging site's debug bar may print the whole request."""

import codecs
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from html.entities import html5

from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.inflate import peek

HIDDEN = b"[hidden]"
SHORTEST_HIDDEN = 4
"""A shorter value turns up by chance, so it is hidden only after its label."""
SHORTEST_INSIDE_WORDS = 8
LONGEST_WORD = 11
LONGEST_FULLY_ESCAPED = 128
"""In a longer value only the punctuation is looked for in escapes, to keep its pattern small."""

_CHARSETS = [
    *("utf-8", "cp874", "cp932", "cp949", "euc-jp", "gb18030", "big5", "koi8-r", "koi8-u", "mac-roman"),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(f"iso8859-{number}" for number in (1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16)),
]
_UTF_16_STARTS = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
# A word may also begin after an escape, such as %20 or \n.
_WORD_START = rb"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2})|(?<=\\[nrt])|(?<=\\u[0-9A-Fa-f]{4}))"
_LABEL_START = rb"(?:%s|(?<=[a-z])(?=[A-Z]))" % _WORD_START
_WORD_END = rb"(?![A-Za-z0-9])"
# What dumps and sentences put between a label and its value.
_BETWEEN = (
    rb"(?:\s{1,200}+|[\"'`:=,()\[\]\\>+*|]|<[^<>]{1,200}>|&\#?\w{1,8};|%[0-9A-Fa-f]{2}|(?<=\\)u00\w\w"
    rb"|string\(\d{1,4}\)|string\b|;s:\d{1,4}|is\b|was\b){1,24}?"
)
_LONGEST_LABELLING = 6000
_LONGEST_ESCAPE = 24
_LOOK_BEHIND = 6


@dataclass(frozen=True)
class Secret:
    value: str
    label: str
    """A pattern for the names that a page would give it."""


class Echoes:
    def __init__(self, secrets: Iterable[Secret], public: str) -> None:
        """A value that is part of `public`, the site's own address, is in every link."""
        longest_first = sorted(secrets, key=lambda secret: -len(secret.value))
        sources = [source for secret in longest_first for source in _patterns(secret, public)]
        self._patterns = [re.compile(source) for source in dict.fromkeys(sources)]
        longest = len(longest_first[0].value) if longest_first else 0
        self._reach = _LONGEST_LABELLING + _LONGEST_ESCAPE * longest

    def hidden_in(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        head, chunks = peek(chunks, 2)
        charset = _UTF_16_STARTS.get(head[:2])
        if charset:
            chunks = _recoded(chunks, charset, "utf-8")
        for pattern in self._patterns:
            chunks = _replaced(pattern, chunks, self._reach)
        yield from _recoded(chunks, "utf-8", charset) if charset else chunks


def _recoded(chunks: Iterator[bytes], source: str, target: str) -> Iterator[bytes]:
    return (text.encode(target) for text in codecs.iterdecode(chunks, source, "replace"))


def _replaced(pattern: re.Pattern[bytes], chunks: Iterator[bytes], reach: int) -> Iterator[bytes]:
    """The last `reach` bytes are held back, since an echo may go on in the next chunk."""
    data, start, failure = b"", 0, None
    try:
        for chunk in chunks:
            data += chunk
            if len(data) > 2 * reach:
                settled, end = _replaced_between(pattern, data, start, len(data) - reach)
                yield settled
                data, start = data[end - _LOOK_BEHIND :], _LOOK_BEHIND
    except FetchError as error:
        failure = error  # What came before it is still of use.
    yield _replaced_between(pattern, data, start, len(data))[0]
    if failure:
        raise failure


def _replaced_between(pattern: re.Pattern[bytes], data: bytes, start: int, end: int) -> tuple[bytes, int]:
    """Also says how far it got, which is past `end` if an echo lies across it."""
    pieces = []
    for echo in pattern.finditer(data, start):
        if echo.start() >= end:
            break
        pieces += [data[start : echo.start("secret")], HIDDEN]
        start = echo.end()
    pieces.append(data[start:end])
    return b"".join(pieces), max(start, end)


def _patterns(secret: Secret, public: str) -> Iterator[bytes]:
    value = secret.value
    spelt = b"(?P<secret>%s)" % _spelt(value, escapes_letters=len(value) <= LONGEST_FULLY_ESCAPED)
    if len(value) < SHORTEST_HIDDEN or _may_be_a_word(value) or value in public:
        yield _LABEL_START + b"(?i:%s)" % secret.label.encode() + _BETWEEN + spelt + _WORD_END
    elif len(value) < SHORTEST_INSIDE_WORDS:
        yield _WORD_START + spelt + _WORD_END
    else:
        yield spelt
    for form in _in_base64(value.encode()):
        spelt = b"(?P<secret>%s)" % _spelt(form, escapes_letters=False, also={"+": "-", "/": "_"})
        if len(form) >= SHORTEST_INSIDE_WORDS:
            yield spelt
        elif len(form) >= SHORTEST_HIDDEN:
            yield _WORD_START + spelt + _WORD_END


def _may_be_a_word(value: str) -> bool:
    """As "staging", "Green-tea" and "2024" may be, while "hunter2" and "p@ss" may not."""
    if re.fullmatch(r"[\d.,]{1,7}", value):
        return True
    words = re.split(r"[ _-]", value)
    are_words = all(word.isalpha() and (word[1:] == word[1:].lower() or word.isupper()) for word in words)
    return are_words and len(value) <= LONGEST_WORD


def _in_base64(value: bytes) -> Iterator[str]:
    """By itself, and at each of the three places where it can begin inside a longer text."""
    yield b64encode(value).decode().rstrip("=")
    for offset, mixed in ((0, 0), (1, 2), (2, 3)):
        shifted = bytes(offset) + value
        # The characters at either end hold bits of the neighbours too.
        own = b64encode(shifted).decode()[mixed : len(shifted) * 4 // 3]
        if len(own) >= SHORTEST_INSIDE_WORDS:
            yield own


def _spelt(text: str, *, escapes_letters: bool, also: dict[str, str] | None = None) -> bytes:
    """A pattern for the text, however each of its characters is written."""
    parts = []
    for character in text:
        if character.isascii() and character.isalnum() and not escapes_letters:
            parts.append(character.encode())
            continue
        spellings = _spellings(character)
        if also and character in also:
            spellings.append(re.escape(also[character].encode()))
        parts.append(b"(?:%s)" % b"|".join(spellings))
    return b"".join(parts)


def _spellings(character: str) -> list[bytes]:
    """In JSON, HTML and URLs, each perhaps applied twice, and in any of the web's character sets."""
    code, encoded = ord(character), _in_each_charset(character)
    units = character.encode("utf-16-be").hex(" ", 2).split()
    names = [name for name, meaning in html5.items() if meaning == character and name.endswith(";")]
    entities = "|".join([f"#0{{0,5}}{code};", f"(?i:#x0{{0,5}}{code:x};)", *names])
    escapes = [
        rf"&(?:amp;)?(?:{entities})",
        rf"\\{{1,2}}u0026(?:{entities})",
        "".join(rf"\\{{1,2}}u(?i:{unit})" for unit in units),
        rf"\\{{1,2}}x(?i:{code:02x})",
        *("".join(f"%(?:25)?(?i:{byte:02x})" for byte in each) for each in encoded),
    ]
    if character == " ":
        escapes.append(r"\+|%2[Bb]")
    spellings = [escape.encode() for escape in escapes] + [re.escape(each) for each in encoded]
    if character in "\"'/\\":
        return [rb"(?:\\{1,3}|%5[Cc])?(?:" + b"|".join(spellings) + b")"]
    return spellings


def _in_each_charset(character: str) -> list[bytes]:
    if character.isascii():
        return [character.encode()]
    forms = set()
    for charset in _CHARSETS:
        with suppress(UnicodeError):
            forms.add(character.encode(charset))
    # Servers often take a header's UTF-8 for Latin-1.
    for mistaken in ("latin-1", "cp1252"):
        with suppress(UnicodeError):
            forms.add(character.encode().decode(mistaken).encode())
    return sorted(forms, key=lambda form: (-len(form), form))
