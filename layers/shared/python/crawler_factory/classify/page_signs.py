"""What a page's own content shows in any language: times, amounts, prices and names."""

import re
from collections.abc import Iterator
from datetime import date

from selectolax.lexbor import LexborNode

from crawler_factory.classify.clues import ARTICLE, LISTING, UTILITY
from crawler_factory.classify.content_clues import DATE
from crawler_factory.classify.layout import OPENING_LINES, TextShares, in_repeated_blocks
from crawler_factory.classify.lexicon import fold
from crawler_factory.classify.site_words import Hint
from crawler_factory.content import Content, Page, text_of
from crawler_factory.urls import archive_of

MOSTLY = 0.8


# Events start on the quarter hour, and posts are stamped at any minute.
_TIME = re.compile(
    r"(?<![\d.:,/])(?:[01]?\d|2[0-3])(?:[:hu](?:00|15|30|45)(?![\d:])"
    r"|\.(?:00|15|30|45) ?(?:uhr|uur|u\b|h\b|[ap]m)| ?(?:[ap]\.?m\b|uhr|uur|h\b|時|시|点))"
)
_ODD_TIME = re.compile(r"\b\d\d?:[0-5][1-46-9]\b")
_TIME_RANGE = re.compile(r"\d[:.hu]\d\d ?(?:[ap]m|uhr|h)? ?(?:[-–—~〜]|\w{1,3}) ?\d\d?[:.hu]\d\d")
_DAY_RANGE = re.compile(
    r"\b\d\d?\.?(?: ?[-–~] ?| \w{1,3} )\d\d?[.,]? (?:de )?(?:[^\W\d]{3,10} (?:de )?)?20\d\d"
    r"|20\d\d\b.{0,8} ?[-–~〜] ?.{0,16}\b20\d\d\b|\d[./]\d\d? ?(?:[-–~]|\w{1,3}) ?\d\d?[./]\d"
)
_YEAR = re.compile(r"\b20\d\d")
_PRICE = re.compile(
    r"[$€£¥₹₪₽₩₺฿] ?\d|\d ?(?:[€₽₫₴円元원]|(?:kr|zł|kč|ft|lei|tl|eur|usd|chf|руб|грн|vnđ|vnd|đ)\b)"
    r"|\b(?:chf|eur|rp|r\$) ?\d"
)
_AMOUNT = re.compile(
    r"[\d½¼¾⅓⅔][\d/.,½¼¾ -]{0,6}(?:g|gr|kg|ml|cl|dl|l|oz|lbs?|cups?|tsp|tbsp|t[a-z]+spoons?|el|tl"
    r"|c\. ?à|cuill\w+|cucha\w+|cucchia\w+|colher\w*|xícaras?|łyż\w+|г|гр|мл|ст\.)(?!\w)"
)
_STARTS_WITH_A_NUMBER = re.compile(r"[\d½¼¾⅓⅔][\d/.,]{0,4}(?: \D|$)")
_NUMBERED_CLAUSE = re.compile(r"(?:§ ?|art\w* |第)?\d{1,2}(?:\.\d?|条|[.)] )")
_NAME = re.compile(
    r"(?:(?:dr|prof|mr|mrs|ms)\.? )*[^\W\d][^\W\d]+(?:[-'’. ]+[^\W\d]+){1,3}\.?(?:,.{1,20})?"
    r"|[\u4e00-\u9fff\uac00-\ud7af]{1,3} ?[\u4e00-\u9fff\uac00-\ud7af]{1,2}"
)
_PERSONAL_LINK = (
    "a[href^='mailto:'], a[href*='linkedin.com/in'], a[href*='orcid.org'], a[href*='scholar.google']"
)
_PORTRAIT = (
    "[class*=avatar], [class*=portrait], [class*=headshot], [class*=profile] img, "
    "img[class*=profile], img[class*=round]"
)
_PAGER = "[class*=pagina], [class*=pager], .page-numbers, link[rel=next], a[href*='/page/'], a[href*='page=']"


def sign_hints(page: Page, title: str, content: Content, shares: TextShares) -> Iterator[Hint]:
    root, short = content.root, [line for line in content.lines[:400] if len(line) < 90]
    opening = " ¶ ".join(line[:300] for line in content.lines[:OPENING_LINES])
    published = page.tree.css_first("meta[property='article:published_time']")
    written_in = _YEAR.search((published and published.attrs.get("content")) or str(date.today().year))
    years = [year for line in short[:OPENING_LINES] if DATE.search(line) for year in _YEAR.findall(line)]
    is_a_name = bool(_NAME.fullmatch(title)) and not any(
        word[0].islower() for word in title.split() if len(word) > 3
    )
    first_name = fold(title).partition(" ")[0]
    dates = sum(1 for line in short if DATE.search(line))
    prices = sum(1 for line in short if _PRICE.search(line))
    signs = (
        ("round_time", "event", _TIME.search(opening), "gives a time of day"),
        ("time_range", "event", _TIME_RANGE.search(opening), "gives a start and an end"),
        ("day_range", "event", _DAY_RANGE.search(opening), "gives a range of days"),
        ("future_date", "event", written_in and years and max(years) > written_in[0], "gives a date to come"),
        (
            "map_or_calendar",
            "event",
            root.css_first("a[href*='.ics'], a[href*='calendar'], a[href*='/maps'], iframe[src*=maps]"),
            "links to a map or a calendar",
        ),
        ("time_stamp", ARTICLE, _ODD_TIME.search(opening), "has a time stamp"),
        ("one_date", ARTICLE, 0 < dates <= 2 and DATE.search(opening), "is dated"),
        (
            "amounts",
            "recipe",
            len(_AMOUNT.findall(" ".join(short))) >= 3,
            "lists amounts with units",
        ),
        (
            "counted_lines",
            "recipe",
            sum(1 for line in short if _STARTS_WITH_A_NUMBER.match(line)) >= 5,
            "lists amounts",
        ),
        (
            "price_and_button",
            "product",
            0 < prices <= 6 and root.css_first("button, input[type=submit]"),
            "has a price and a button",
        ),
        ("later_page", LISTING, archive_of(page.url), "is a later page of a list"),
        (
            "only_a_list",
            LISTING,
            shares.own < 100 and shares.list_items >= 3 and shares.in_lists > 0.7 * shares.total,
            "has nothing but a list of other pages",
        ),
        ("many_times", LISTING, sum(1 for line in short if _TIME.search(line)) > 4, "has many times of day"),
        (
            "repeated_blocks",
            LISTING,
            in_repeated_blocks(root) > shares.total / 2,
            "is mostly one block, again and again",
        ),
        ("many_prices", LISTING, prices > 6, "has many prices"),
        ("many_dates", LISTING, dates > 3, "has many dates"),
        ("pager", LISTING, page.tree.css_first(_PAGER), "leads on to further pages"),
        ("name_as_title", "person", is_a_name, "has a title like a name"),
        (
            "speaks_of_its_title",
            "person",
            is_a_name
            and any(
                len(line) > 60 and first_name in fold(line[:30]) for line in content.lines[:OPENING_LINES]
            ),
            "opens with the name in its title",
        ),
        (
            "portrait",
            "person",
            is_a_name and (root.css_first(_PORTRAIT) or _shows_picture_of(root, title)),
            "has a name and a portrait",
        ),
        (
            "personal_link",
            "person",
            is_a_name and root.css_first(_PERSONAL_LINK),
            "has a name and a way to reach them",
        ),
        (
            "question_as_title",
            "support",
            title.endswith(("?", "？", "か", "嗎", "吗")),
            "has a question for its title",
        ),
        (
            "many_questions",
            "support",
            sum(1 for line in content.lines if line.endswith(("?", "？")) and len(line) < 140) >= 5,
            "asks many questions",
        ),
        (
            "numbered_clauses",
            "legal",
            sum(
                1
                for node in root.css("h2, h3, h4, strong")[:60]
                if _NUMBERED_CLAUSE.match(text_of(node).lower())
            )
            >= 5,
            "has numbered clauses",
        ),
        ("code", "docs", root.css_first("pre"), "shows code"),
        ("password", UTILITY, root.css_first("input[type=password]"), "asks for a password"),
        (
            "only_a_form",
            UTILITY,
            shares.own < 150 and len(root.css("input:not([type=hidden]), textarea")) >= 2,
            "is little but a form",
        ),
    )
    for source, content_type, is_present, because in signs:
        if is_present:
            yield Hint(source, content_type, 1, because)
    listed = max(shares.in_lists, shares.in_links) / max(1, shares.total)
    yield Hint("list_share", LISTING, min(listed, MOSTLY) - MOSTLY / 2, "is mostly a list of other pages")


def _shows_picture_of(root: LexborNode, name: str) -> bool:
    last_name = fold(name).rpartition(" ")[2]
    pictures = (f"{node.attrs.get('alt')} {node.attrs.get('src')}" for node in root.css("img")[:3])
    return any(last_name in fold(picture[:300]) for picture in pictures)
