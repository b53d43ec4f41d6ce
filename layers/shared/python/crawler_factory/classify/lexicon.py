"""Finds the words of `content/types/words.toml` in a text, whatever its case, accents or script."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from crawler_factory.content import page_types
from crawler_factory.core.settings import Settings

WordList = Literal["section_words", "own_words", "page_words"]

_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(
    r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u3003\uff01-\uff0f\uff1a\uff1f]+"
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD_START = re.compile(f"(?<= )[^ ]|[{_UNSPACED}]")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_PLAIN_LETTERS = str.maketrans("łıđø", "lido")
_KEY_LENGTH = 2


class _Entry(NamedTuple):
    text: str
    """With a space on the end, if the word must end there."""
    content_type: str


def fold(text: str) -> str:
    """Lower case, without accents, and with one space for any punctuation."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower())).translate(_PLAIN_LETTERS)
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", bare)).strip()


class Lexicon:
    def __init__(self, words: Mapping[str, frozenset[str]]) -> None:
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for content_type, terms in words.items():
            for term in sorted(terms):
                may_go_on = term.endswith("*") or (len(term) > 1 and _IS_UNSPACED.match(term))
                text = fold(term) if may_go_on else f"{fold(term)} "
                self._entries[text[:_KEY_LENGTH]].append(_Entry(text, content_type))

    def find(self, text: str) -> dict[str, set[str]]:
        """By content type, its words that are in the text."""
        padded = f" {fold(text)} "
        found: dict[str, set[str]] = {}
        for start in _WORD_START.finditer(padded):
            at = start.start()
            for entry in self._entries.get(padded[at : at + _KEY_LENGTH], ()):
                if padded.startswith(entry.text, at):
                    found.setdefault(entry.content_type, set()).add(entry.text.strip())
        return found


def lexicon(name: WordList) -> Lexicon:
    return _lexicon(name, Settings.from_environment().content_types)


@cache
def _lexicon(name: WordList, _users_file: object) -> Lexicon:
    return Lexicon({kind.name: getattr(kind.signals, name) for kind in page_types().values()})
