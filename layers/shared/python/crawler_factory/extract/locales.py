"""How each language writes dates and numbers, by Unicode's CLDR."""

import re
import unicodedata
from functools import cache

from babel import Locale, UnknownLocaleError

from crawler_factory.extract.plan import Conventions

WIDELY_USED = (
    *(
        "en",
        "de",
        "fr",
        "es",
        "it",
        "nl",
        "pt",
        "pl",
        "ru",
        "uk",
        "cs",
        "sk",
        "hr",
        "sl",
        "sr",
        "bg",
        "ro",
        "hu",
    ),
    *("el", "tr", "sv", "da", "nb", "fi", "et", "lv", "lt", "ca", "id", "th", "ar", "he", "hi"),
)
WITHOUT_SAMPLES = ("", "en", "en-us", "en-gb", "de", "fr", "es", "it", "nl", "pt", "pl", "ru")
BUDDHIST_ERA = 543
SHORTEST_ABBREVIATION = 3

Months = tuple[frozenset[str], ...]


@cache
def usual_conventions(tag: str) -> Conventions:
    """What to expect of a page that declares this language, if its samples do not show otherwise."""
    locale = _locale(tag)
    pattern = locale.date_formats["short"].pattern
    # Plain "en" is declared on both sides of the Atlantic.
    has_an_order = (locale.language != "en" or locale.territory) and not pattern.startswith("y")
    return Conventions(
        months=as_text(months_in(tag)),
        day_first=pattern.index("d") < pattern.index("M") if has_an_order else None,
        decimal="," if locale.number_symbols["latn"]["decimal"] == "," else ".",
        era=BUDDHIST_ERA if locale.language == "th" else None,
    )


@cache
def months_in(tag: str) -> Months:
    """Each month's names. Those with a number in them are read as numbers."""
    forms = [
        _locale(tag).months[context][width]
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    ]
    names = (
        [re.split("[ ’]", form[month].lower())[-1].rstrip(".") for form in forms] for month in range(1, 13)
    )
    return tuple(frozenset(name for name in same if not re.search(r"\d", name)) for same in names)


def month_named(word: str, months: Months) -> int | None:
    """As `monthNamed` in js/dates.js."""
    start = _folded(word)
    found = [number for number, names in enumerate(months, 1) if start in map(_folded, names)] or [
        number
        for number, names in enumerate(months, 1)
        if len(start) >= SHORTEST_ABBREVIATION and any(_folded(name).startswith(start) for name in names)
    ]
    return found[0] if len(found) == 1 else None


def as_text(months: Months) -> str | None:
    """Without the names that are understood anyway, as the start of a longer one."""
    longest = tuple(
        frozenset(
            name for name in names if not any(other != name and other.startswith(name) for other in names)
        )
        for names in months
    )
    needed = (
        sorted(name for name in names if name in longest[place] or month_named(name, longest) != place + 1)
        for place, names in enumerate(months)
    )
    return " ".join(map("|".join, needed)) if all(months) else None


@cache
def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.lower().replace("ı", "i"))
    return re.sub("[\u0300-\u036f.'’]", "", letters)


def _locale(tag: str) -> Locale:
    for attempt in (tag, tag.partition("-")[0]):
        try:
            return Locale.parse(attempt, sep="-")
        except ValueError, UnknownLocaleError:
            continue
    return Locale("en")
