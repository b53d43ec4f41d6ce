"""What a page's own content shows in any language: times, amounts, names, lists of links."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import date
from heapq import nlargest

from selectolax.lexbor import LexborNode

from crawler_factory.classify.clues import ARTICLE, LISTING, UTILITY
from crawler_factory.classify.content_clues import DATE
from crawler_factory.classify.features import Features
from crawler_factory.classify.lexicon import fold
from crawler_factory.classify.site_words import Hint
from crawler_factory.content import Content, Page, run_hash, text_nodes, text_of
from crawler_factory.urls import archive_of, site_name

OPENING_LINES = 25
ITEMS_IN_A_LIST = 2
MOSTLY = 0.8
BLOCKS_IN_A_RUN = 4

_ROUND_TIME = r"(?<![\d.:,/])(?:[01]?\d|2[0-3])(?:[:hu](?:00|15|30|45)(?![\d:])|\.(?:00|15|30|45) ?(?:uhr|uur|u\b|h\b|[ap]m)| ?(?:[ap]\.?m\b|uhr|uur|h\b|時|시|点))"
_TIME = re.compile(_ROUND_TIME)
_ODD_TIME = re.compile(r"\b\d\d?:[0-5][1-46-9]\b")
_TIME_RANGE = re.compile(r"\d[:.hu]\d\d ?(?:[ap]m|uhr|h)? ?(?:[-–—~〜]|\w{1,3}) ?\d\d?[:.hu]\d\d")
_DAY_RANGE = re.compile(
    r"\b\d\d?\.?(?: ?[-–~] ?| \w{1,3} )\d\d?[.,]? (?:de )?(?:[^\W\d]{3,10} (?:de )?)?20\d\d|20\d\d\b.{0,8} ?[-–~〜] ?.{0,16}\b20\d\d\b|\d[./]\d\d? ?(?:[-–~]|\w{1,3}) ?\d\d?[./]\d"
)
_YEAR = re.compile(r"\b20\d\d")
_PRICE = re.compile(
    r"[$€£¥₹₪₽₩₺฿] ?\d|\d ?(?:[€₽₫₴円元원]|(?:kr|zł|kč|ft|lei|tl|eur|usd|chf|руб|грн|vnđ|vnd|đ)\b)|\b(?:chf|eur|rp|r\$) ?\d"
)
_AMOUNT = re.compile(
    r"[\d½¼¾⅓⅔][\d/.,½¼¾ -]{0,6}(?:g|gr|kg|ml|cl|dl|l|oz|lbs?|cups?|tsp|tbsp|t[a-z]+spoons?|el|tl|c\. ?à|cuill\w+|cucha\w+|cucchia\w+|colher\w*|xícaras?|łyż\w+|г|гр|мл|ст\.)(?!\w)"
)
_STARTS_WITH_A_NUMBER = re.compile(r"[\d½¼¾⅓⅔][\d/.,]{0,4}(?: \D|$)")
_NUMBERED_CLAUSE = re.compile(r"(?:§ ?|art\w* |第)?\d{1,2}(?:\.\d?|条|[.)] )")
_NAME = re.compile(
    r"(?:(?:dr|prof|mr|mrs|ms)\.? )*[^\W\d][^\W\d]+(?:[-'’. ]+[^\W\d]+){1,3}\.?(?:,.{1,20})?|[\u4e00-\u9fff\uac00-\ud7af]{1,3} ?[\u4e00-\u9fff\uac00-\ud7af]{1,2}"
)
_PERSONAL_LINK = (
    "a[href^='mailto:'], a[href*='linkedin.com/in'], a[href*='orcid.org'], a[href*='scholar.google']"
)
_PORTRAIT = "[class*=avatar], [class*=portrait], [class*=headshot], [class*=profile] img, img[class*=profile], img[class*=round]"
_PAGER = "[class*=pagina], [class*=pager], .page-numbers, link[rel=next], a[href*='/page/'], a[href*='page=']"


@dataclass(frozen=True)
class TextShares:
    """Characters of a page's content, by what they are."""

    total: int
    in_links: int
    in_lists: int
    """In runs of like elements that each link to another page."""
    own: int
    """Outside links and such lists, and on no other page."""
    list_items: int

    @classmethod
    def of(cls, content: Content, repeated: Container[int], origin: str) -> "TextShares":
        items = _list_items(content.root, origin)
        total = in_links = in_lists = own = 0
        for node, text in text_nodes(content.root):
            is_link, is_listed = _place_of(node, items)
            total += len(text)
            if is_link:
                in_links += len(text)
            if is_listed:
                in_lists += len(text)
            elif not is_link and run_hash(text) not in repeated:
                own += len(text)
        return cls(total, in_links, in_lists, own, len(items))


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
            _in_repeated_blocks(root) > shares.total / 2,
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


def layout_features(content: Content, shares: TextShares) -> Features:
    """Each is about 0 to 1."""
    root, total = content.root, max(1, shares.total)
    prose = sum(len(line) for line in content.lines if len(line) > 120)
    return {
        "length": scaled(shares.total / 50, 200),
        "own_length": scaled(shares.own / 50, 200),
        "has_no_own_text": float(shares.own < 80),
        "own_share": shares.own / total,
        "link_share": shares.in_links / total,
        "list_share": shares.in_lists / total,
        "list_items": scaled(shares.list_items, 30),
        "prose_share": min(1, prose / total),
        "title_length": scaled(len(content.heading or content.title) / 10, 10),
        "headings": scaled(len(root.css("h2, h3, h4")), 30),
        "linked_headings": scaled(len(root.css("h2 > a, h3 > a, h4 > a, a h2, a h3, a h4")), 15),
        "articles": scaled(max(0, len(root.css("article")) - 1), 10),
        "pictures": scaled(len(root.css("img")), 30),
        "table_rows": scaled(len(root.css("tr, dt")), 30),
        "inputs": scaled(len(root.css("input:not([type=hidden]), textarea")), 8),
        "excerpts": scaled(sum(1 for line in content.lines if line.endswith(("…", "...", "…]"))), 8),
        "is_dated": float(
            any(map(DATE.search, content.lines[:OPENING_LINES])) or bool(root.css_first("time"))
        ),
    }


def scaled(amount: float, plenty: float) -> float:
    return min(1.0, math.log1p(amount) / math.log1p(plenty))


def _shows_picture_of(root: LexborNode, name: str) -> bool:
    last_name = fold(name).rpartition(" ")[2]
    pictures = (f"{node.attrs.get('alt')} {node.attrs.get('src')}" for node in root.css("img")[:3])
    return any(last_name in fold(picture[:300]) for picture in pictures)


def _list_items(root: LexborNode, origin: str) -> set[int]:
    """The largest elements that lead to one page of the site each, where several like them stand side by side."""
    targets: dict[int, str | None] = {}
    elements: dict[int, LexborNode] = {}
    for link in root.css("h1 a[href], h2 a[href], h3 a[href], h4 a[href]") or root.css("a[href]")[:400]:
        href = (link.attrs.get("href") or "").partition("#")[0]
        if "//" in href[:8] and site_name(origin) not in href:
            continue
        node: LexborNode | None = link
        while (
            href and node and node.mem_id != root.mem_id and targets.get(node.mem_id, "") not in (href, None)
        ):
            targets[node.mem_id] = None if node.mem_id in targets else href
            elements[node.mem_id] = node
            node = node.parent
    items = [
        node
        for key, node in elements.items()
        if targets[key] and node.parent and targets.get(node.parent.mem_id) is None and node.tag != "p"
    ]
    # What is far longer than its like is the page's own text, which happens to have a link in its heading.
    lengths = {node.mem_id: len(node.text()) for node in items}
    items = [node for node in items if lengths[node.mem_id] < max(600, 0.7 * sum(lengths.values()))]
    alike = Counter(map(_kind_of, items))
    return {node.mem_id for node in items if alike[_kind_of(node)] >= ITEMS_IN_A_LIST}


def _in_repeated_blocks(root: LexborNode) -> int:
    """The characters in the largest run of like boxes, as a list's cards are, whether or not they are links."""
    runs: dict[tuple[object, ...], list[LexborNode]] = defaultdict(list)
    for node in root.css("article, tr, div[class], li[class]")[:1500]:
        runs[node.tag, (node.attrs.get("class") or "").partition(" ")[0], _kind_of(node)].append(node)
    longest = 0
    for same in nlargest(12, runs.values(), key=len):
        lengths = [len(node.text(strip=True)) for node in same[:60]]
        if len(same) >= BLOCKS_IN_A_RUN and max(lengths) < min(1200, sum(lengths) / 2):
            longest = max(longest, sum(lengths))
    return longest


def _kind_of(node: LexborNode) -> tuple[object, ...]:
    parent = node.parent
    return node.tag, parent and (parent.tag, parent.attrs.get("class"))


def _place_of(node: LexborNode, items: set[int]) -> tuple[bool, bool]:
    """Whether it is in a link, and whether it is in one of the items."""
    is_link, ancestor = False, node.parent
    for _ in range(12):
        if ancestor is None:
            break
        is_link = is_link or ancestor.tag == "a"
        if ancestor.mem_id in items:
            return is_link, True
        ancestor = ancestor.parent
    return is_link, False
