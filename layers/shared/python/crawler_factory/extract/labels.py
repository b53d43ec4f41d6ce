"""What pages call a value in each language, as regular expressions that Python and JavaScript read alike."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

lazy from crawler_factory.extract.visible_tree import VisibleTree

UNSPACED = ("ja", "zh", "ko")
"""Their commonest words are not set off by spaces."""


def labels_for(what: str, languages: Iterable[str]) -> str:
    """English is among them, since templates are often left untranslated."""
    tables = [_labels()[code] for code in _known(languages)]
    labels = (label for table in tables for label in table.get(what, "").split("|") if label)
    return literal_labels(labels)


def literal_labels(labels: Iterable[str]) -> str:
    """A full stop may be left out."""
    return "|".join(
        re.sub(r"[\\^$*+?()[\]{}]", r"\\\g<0>", label) for label in dict.fromkeys(labels)
    ).replace(".", r"\.?")


def languages_with_label(what: str, visible_tree: VisibleTree) -> list[str]:
    """A page may declare no language, or the wrong one."""
    labels = {
        re.split("[:：]", run.text)[0].strip().lower() for run in visible_tree.runs if len(run.text) < 200
    }
    labels -= set(_labels()["en"][what].split("|"))
    return [code for code, table in _labels().items() if labels & set(table.get(what, "").split("|")) - {""}]


def common_words(languages: Iterable[str] | None) -> dict[str, str]:
    """For English and these languages, or for all that we know."""
    words = {code: _labels()[code]["common"].replace(" ", "|") for code in _known(languages or _labels())}
    return {code: each if code in UNSPACED else f" (?:{each})(?= )" for code, each in words.items()}


def _known(languages: Iterable[str]) -> list[str]:
    codes = (language.partition("-")[0].replace("no", "nb") for language in (*languages, "en"))
    return [code for code in dict.fromkeys(codes) if code in _labels()]


@cache
def _labels() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
