"""Learns how a site writes dates and prices: what its language suggests, unless its pages show otherwise."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from babel.numbers import get_currency_precision
from price_parser import Price

from crawler_factory.extract import locales
from crawler_factory.extract.locales import Months, month_named, months_in, usual_conventions
from crawler_factory.extract.plan import Conventions
from crawler_factory.extract.visible_tree import VisibleTree

LONGEST_LINE = 120
MOST_LINES = 150
MOST_LANGUAGES = 40
CLEAR_MAJORITY = 3

_WORD = r"([^\s\d,/–-]{3,})"
_NAMED_MONTH = (
    re.compile(rf"\b(?P<day>\d\d?)\S{{0,2}}[ -](?:de |of )?(?P<word>{_WORD})[ ,-]+(?:de )?(?P<year>\d{{4}})"),
    re.compile(rf"(?P<word>{_WORD}) (?P<day>\d\d?)[a-z]{{0,2}},? (?P<year>\d{{4}})"),
)
_NUMERIC = re.compile(r"\b(\d\d?)([/.-])(\d\d?)\2(\d{4})\b")
_DECLARED_DATE = re.compile(r'"(\d{4})-(\d\d)-(\d\d)[T "]')
_DECLARED_CURRENCY = re.compile(r"(?:priceCurrency|price:currency)\W[^A-Z<>{}]{0,25}([A-Z]{3})\b")
_SIGN = re.compile(
    r"[$€£¥￥₹₽₩₺₴₫฿₪円元원]|\d ?(?:đ|kr|zł|Kč|Ft|lei|TL|руб|грн)|\b(?:USD|EUR|CHF|VND|IDR|Rp|RM|Rs)"
)
_IN_THOUSANDTHS = re.compile(r"\b(?:KWD|BHD|OMR|JOD|TND|LYD|KD|BD|JD|DT)(?![A-Za-z])|د\.[كبتأ]|ر\.ع")


class _Evidence(NamedTuple):
    """From one page."""

    lines: list[str]
    """The short ones that have a digit."""
    declared_dates: set[tuple[int, ...]]
    currencies: list[str]


def learn_conventions(
    by_language: Iterable[tuple[str, VisibleTree]], others: Iterable[str]
) -> dict[str, Conventions]:
    """By language tag. `others` are those that the site has, whether or not a sample is in them."""
    evidence: dict[str, list[_Evidence]] = defaultdict(list)
    for tag, visible_tree in by_language:
        evidence[tag].append(_evidence_in(visible_tree))
    learnt = {tag: _learn(tag, pages) for tag, pages in evidence.items()}
    sampled = {tag.partition("-")[0] for tag in learnt}
    unsampled = [tag for tag in others if tag.partition("-")[0] not in sampled][:MOST_LANGUAGES]
    return learnt | {tag: _learn(tag, []) for tag in unsampled}


def _evidence_in(visible_tree: VisibleTree) -> _Evidence:
    texts = (paragraph.text for paragraph in visible_tree.paragraphs)
    html = visible_tree.page.text
    return _Evidence(
        lines=[text for text in texts if len(text) < LONGEST_LINE and re.search(r"\d", text)][:MOST_LINES],
        declared_dates={tuple(map(int, date)) for date in _DECLARED_DATE.findall(html)},
        currencies=_DECLARED_CURRENCY.findall(html)[:1],
    )


def _learn(tag: str, pages: Sequence[_Evidence]) -> Conventions:
    usual, lines = usual_conventions(tag), {line for page in pages for line in page.lines}
    decimals = _decimals(pages, lines)
    day_first = _day_first(pages)
    digits = Counter(
        chr(ord(digit) - unicodedata.digit(digit))
        for line in lines
        for digit in re.findall(r"[^\D0-9０-９]", line)
    )
    return Conventions(
        months=locales.as_text(_months(tag, pages)),
        day_first=usual.day_first if day_first is None else day_first,
        era=usual.era or (locales.BUDDHIST_ERA if any(re.search("[ก-ฮ]", line) for line in lines) else None),
        decimal=_decimal_mark(lines, decimals) or usual.decimal,
        decimals=None if decimals == 2 else decimals,
        zero=max(digits, key=digits.__getitem__, default=None),
    )


def _months(tag: str, pages: Sequence[_Evidence]) -> Months:
    """The declared language's, and with them those of the language that the dates are really in."""
    own = months_in(tag)
    dates = [
        (found["word"], int(found["day"]), int(found["year"]), page)
        for page in pages
        for line in page.lines
        for form in _NAMED_MONTH
        for found in form.finditer(line)
    ]

    def fit(months: Months) -> tuple[int, int]:
        read = [(year, month_named(word, months), day, page) for word, day, year, page in dates]
        agreed = sum((year, month, day) in page.declared_dates for year, month, day, page in read)
        return agreed, sum(month is not None for _, month, _, _ in read)

    if 2 * fit(own)[1] >= len(dates):
        return own
    fits = {"en": fit(months_in("en"))}
    if 2 * fits["en"][1] < len(dates) and not fit(own)[1]:
        fits = {language: fit(months_in(language)) for language in locales.WIDELY_USED}
    best = [months_in(language) for language in fits if fits[language] == max(fits.values())]
    # Croatian October is Polish November.
    readings = {tuple(month_named(word, months) for word, *_ in dates) for months in best}
    if not fit(best[0])[1] or len(readings) > 1:
        return own
    return tuple(ours | theirs for ours, theirs in zip(own, best[0], strict=True))


def _day_first(pages: Sequence[_Evidence]) -> bool | None:
    votes: Counter[bool] = Counter()
    for page in pages:
        for one, _, other, year in _NUMERIC.findall("\n".join(page.lines)):
            first, second = int(one), int(other)
            if first != second and min(first, second) <= 12 and max(first, second) <= 31:
                votes[True] += first > 12 or (int(year), second, first) in page.declared_dates
                votes[False] += second > 12 or (int(year), first, second) in page.declared_dates
    return next((way for way in (True, False) if votes[way] > CLEAR_MAJORITY * votes[not way]), None)


def _decimals(pages: Sequence[_Evidence], lines: set[str]) -> int:
    """Of the site's currency."""
    if codes := Counter(code for page in pages for code in page.currencies):
        return get_currency_precision(codes.most_common(1)[0][0])
    return 3 if any(map(_IN_THOUSANDTHS.search, lines)) else 2


def _decimal_mark(lines: set[str], decimals: int) -> Literal[".", ","] | None:
    votes: Counter[str] = Counter()
    for line in lines:
        if _SIGN.search(line) or _IN_THOUSANDTHS.search(line):
            amount = Price.fromstring(line).amount_text or ""
            if ending := re.search(r"([.,])(\d{2,3})$", amount):
                is_fraction = len(ending[2]) == 2 or decimals == 3
                votes[ending[1] if is_fraction else ".,".replace(ending[1], "")] += 1
    if votes["."] == votes[","]:
        return None
    return "." if votes["."] > votes[","] else ","
