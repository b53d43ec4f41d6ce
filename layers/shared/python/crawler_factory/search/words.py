"""Cuts text into the words that are searched: in lower case, and without the accents of European scripts."""

import re
import unicodedata
from collections.abc import Iterator

# Chinese, Japanese and Thai have no spaces, so each of their letters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]+|[{_MARKS}])+")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad\ud800-\udfff]")
_ASCII = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}


def words_of(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_ASCII).split()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare))


def placed_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each with its start and end in the text."""
    for found in _WORD.finditer(text):
        yield found.start(), found.end(), "".join(words_of(found[0]))
