"""Finds the element that shows a field's value, on pages whose markup does not declare it.

Each finder scores the elements that could be it. Only the selector is kept, never the value.
"""

import re
from collections.abc import Callable, Iterator, Set
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from crawler_factory.content import Source
from crawler_factory.extract.details import DETAILS, ELSEWHERE
from crawler_factory.extract.lookups import LOOKUPS, codes_in
from crawler_factory.extract.names import NAMING_ATTRIBUTES, ROLES, roles_in
from crawler_factory.extract.navigation import breadcrumbs
from crawler_factory.extract.selectors import selector_for_first, selectors_of
from crawler_factory.extract.text_plan import Sample
from crawler_factory.extract.visible_tree import Element, Totals

Scored = Iterator[tuple[float, Element]]

CANDIDATES_TRIED = 5
HEADINGS = ("h1", "h2", "h3")

_WORD = re.compile(r"\w+")
_DATE = re.compile(
    r"\b(19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d|\b\d\d?[-/.] ?\d\d?[-/.] ?(19|20)\d\d"
    r"|\b\d\d?\w{0,2}\.?[ -](de |of )?[^\W\d]{3,12}[ .,-]+(de )?(19|20)\d\d"
    r"|[^\W\d]{3}\.? \d\d?\w{0,2}( ?[–-] ?\d\d?)?,? (19|20)\d\d"
    # In scripts whose words have marks in them, and in Thai years.
    r"|\b\d\d?( [^\s\d]{3,14} |/\d\d?/| th\w+ \d\d?,? (\w+ )?)(20|25|٢٠)\d\d"
)
_TITLE_SEPARATOR = re.compile(" [|·»–—-] ")
_UPDATE_NOTE = re.compile(r"\blast (updated?|modified|edited|reviewed)\b|\bupdated( on\b|:)", re.I)
_LOGO = re.compile("logo|site-?(title|name)|brand")
_FULL_NAME = re.compile(r"[A-Z][^\W\dA-Z]+( [A-Z]\.?)?( [A-Z][^\W\d]+([-'’][^\W\d]+)?){1,2}")
_END_OF_NAME = re.compile(r" [|•·/–—-] | (on|in) |,? (Updated|Published)")
_BY = re.compile(
    r"((written|posted|words|published|story|authored) )?(by|author|contributors?|par|von|por|door)\b:?", re.I
)
_NOT_A_NAME = re.compile(
    r"\b(about|the author|authors?|follow|share|view|more|posts?|read|comments?|min|by)\b", re.I
)
_PROFILE_LINK = re.compile(r"/(authors?|profile|u|users?|members?)/|member(list)?\.php", re.I)
_CURRENCY = "USD|EUR|GBP|CAD|AUD|CHF|SEK|AED|kr|zł|Kč|Ft|lei|Rs|RM|Rp|TL|kn|тг|руб|грн|đ|VND|VNĐ|KWD|SAR"
_SIGN = rf"(?:[$€£¥￥₹₽₩₺₸₪₴฿₫円元원]|(?<![A-Za-z])(?:{_CURRENCY})(?![a-z]))"
_PRICE = re.compile(rf"{_SIGN}\.? ?\d|\d(,-)? ?{_SIGN}")
_NOT_THE_PRICE = re.compile(
    r"old|was\b|compare|strike|regular|original|list-?price|rrp|msrp|retail|sav(e|ing)"
    r"|shipping|before|cart(?![a-z])|total"
)
_REDUCED = "del, [class*=sale-price], [class*=special-price], [class*=price--sale]"
_SKU_LABEL = re.compile(
    r"(sku|(item|article|art|product|catalog|stock|style|part)\.? ?(#|no\b|nr\b|number|code|id\b)|item:"
    r"|ref(erence|erencia)?\b|réf|artikel-?n"
    r"|артикул|код|c[oó]d(igo|ice|e)?\b|k[oó]d\b|šifra|varen|asin)",
    re.I,
)
_TITLE_TAG_POINTS = dict.fromkeys(HEADINGS, -1.4) | {"h1": 1.5}


class Finder:
    def __init__(self, sample: Sample, tab_names_the_page: bool, shared_headings: Set[str]) -> None:
        """`tab_names_the_page` is false where other pages have the same <title>."""
        self._tab_names_the_page = tab_names_the_page
        self._shared_headings = shared_headings
        self.sample = sample
        self.visible_tree = sample.visible_tree
        self._content = Totals([max(0, worth) for worth in sample.worth])

    def find(self, what: str) -> Source | None:
        """`what` is one of content_types.records.FINDERS."""
        if what in LOOKUPS:
            return LOOKUPS[what](self.sample)
        if what in DETAILS:
            return DETAILS[what](self.sample, self._title)
        if what == "breadcrumbs":
            return breadcrumbs(self.sample)
        if what == "tab_title":
            return Source(kind="css", query="title") if self._tab_opens_with_the_page() else None
        finders: dict[str, Callable[[], Scored]] = {
            "title": self._titles,
            "author": self._authors,
            "date": self._dates,
            "updated": self._update_notes,
            "start": self._starts,
            "price": self._prices,
            "sku": self._skus,
        }
        is_date = what in ("date", "updated", "start")
        for element in _best(finders[what]()):
            attribute = "datetime" if is_date and _machine_date(element) else None
            # The extractor passes over matches that hold no date.
            counts = _shows_date if is_date and not attribute else _anything
            selector = selector_for_first(element, self.visible_tree, counts)
            # On another page, the first nameless <h2> may well head a section.
            is_frail = not selector or re.search(r"\bh[23](:|$)", selector)
            if what == "title" and is_frail and self._is_the_tab(element):
                return Source(kind="css", query="title")
            if what == "author" and selector and self._is_a_link_in_prose(element, selector):
                return None
            # The second heading of one page is the title of no other.
            if selector and not (what == "title" and re.search(r"h\d:nth", selector)):
                return Source(kind="css", query=selector, attribute=attribute, first_only=what == "author")
        return None

    def _is_a_link_in_prose(self, element: Element, selector: str) -> bool:
        """Its class is that of any link in the text, so the page's <meta> is the safer source."""
        others = (e for e in self.sample.matches.get(selector, ()) if e.in_link and e is not element)
        in_prose = any(
            self.visible_tree.runs[e.first_run].paragraph.words > self.visible_tree.words[e] + 10
            for e in others
        )
        return in_prose and "author" in self.visible_tree.meta and not roles_in(selector) & ROLES["author"]

    def _is_the_tab(self, element: Element) -> bool:
        return self._tab_names_the_page and self.visible_tree.text_of(element) == self.visible_tree.tab_title

    def _tab_opens_with_the_page(self) -> bool:
        """False for "Acme | Pricing", since only the start of a tab's title is kept."""
        opening = "".join(_WORD.findall(opening_of(self.visible_tree.tab_title).lower()))
        site = "".join(_WORD.findall(self.visible_tree.meta.get("og:site_name", "").lower()))
        host = (urlsplit(self.visible_tree.page.url).hostname or "").replace("-", "").replace(".", "")
        return self._tab_names_the_page and opening not in host and opening not in (site, "home")

    def _titles(self) -> Scored:
        """A heading is the title if the browser's tab says much the same, or it is the <h1> of the text."""
        visible_tree = self.visible_tree
        tab, *after = [_words(part) for part in _TITLE_SEPARATOR.split(visible_tree.tab_title)]
        declared = [_words(visible_tree.tab_title), tab, _words(visible_tree.meta.get("og:title", ""))]
        site = _words(visible_tree.meta.get("og:site_name", ""))
        # An <h1> that the tab does not echo is a slogan, or if there are many, only a section's heading.
        h1_count = len(self.sample.matches.get("h1", ()))
        least = 0.6 if h1_count > 3 else 0.2
        candidates = {
            element: words
            for element in visible_tree.elements
            if (element.tag in HEADINGS or element.roles & ROLES["title"])
            and visible_tree.words[element] < 45
            and not self._runs_on_past_the_title(element)
            and visible_tree.text_of(element) not in self._shared_headings
            if (words := _words(visible_tree.text_of(element)))
        }
        # A tab of a word or two may be only the site's name, unless the page heads its sections with it.
        is_echoed = h1_count > 1 and declared[0] in candidates.values()
        tab_is_telling = self._tab_names_the_page and (len(declared[0]) > 2 or is_echoed)
        for element, words in candidates.items():
            agreement = max(2 * len(words & other) / (len(words) + len(other)) for other in declared)
            if tab_is_telling and agreement < least:
                continue
            score = 3 * agreement + _TITLE_TAG_POINTS.get(element.tag, -2)
            if self._shared_headings and not self._tab_names_the_page:  # Then it is all that the page has.
                score += 2.5
            is_logo = words == site or _LOGO.search(self._names(element, 2))
            score += _points((-3, is_logo), (-1, words in after[-1:]))
            yield score - self._elsewhere(element) - self._content_before(element), element

    def _runs_on_past_the_title(self, element: Element) -> bool:
        """Whether it is a box with the tab's title on its first line, and a date or a byline under that."""
        runs = self.visible_tree.runs[element.first_run : element.end_run]
        if element.tag in HEADINGS or not runs or runs[0].paragraph is runs[-1].paragraph:
            return False
        return self.visible_tree.tab_title.startswith(runs[0].paragraph.text)

    def _authors(self) -> Scored:
        portraits = {
            (e.attributes.get("alt") or "").strip() for e in self.visible_tree.elements if e.tag == "img"
        }
        dates = [element.first_run for element in _best(self._dates())[:1]]
        for element, text in self._short_texts:
            says_by = _BY.match(text)
            name = _END_OF_NAME.split(text[says_by.end() :].strip() if says_by else text)[0]
            if not _could_be_a_name(name):
                continue
            before = self._text_before(element)
            introduced = bool(says_by or _BY.fullmatch(before) or before.endswith((" by", " By")))
            linked = bool(_PROFILE_LINK.search(element.attributes.get("href") or ""))
            marked = "author" in (element.attributes.get("rel") or "")
            named = any(e.roles & ROLES["author"] for e in islice(element.lineage(), 4))
            full_name = bool(_FULL_NAME.fullmatch(name))
            pictured = (
                full_name and name in portraits and any(abs(at - element.first_run) < 5 for at in dates)
            )
            if not (introduced or linked or marked or named or pictured):
                continue
            names = self._names(element, 2)
            if re.search("edited|reviewed|checked|photo|image|credit", f"{before[-30:].lower()} {names}"):
                continue
            score = _points(
                (1.5, introduced),
                (1, linked),
                (1, marked),
                (1, named),
                (1, pictured),
                (0.8, full_name),
                (0.7, "name" in names),
                (-0.3, element.end_run - element.first_run > 1),
            )
            yield score - 0.5 - 2 * self._elsewhere(element) - self._distance(element), element

    def _dates(self) -> Scored:
        for element, text in self._short_texts:
            if not (_machine_date(element) or _DATE.search(text)):
                continue
            before = self._text_before(element)[-20:]
            context = f"{self._names(element, 2)} {before} {text}".lower()
            score = 1.2 - len(text) / 60
            score += _points(
                (1, element.tag == "time"),
                (0.7, re.search("date|time|meta|byline", context)),
                (1, re.search("publish|posted", context)),
                (-0.6, re.search("updat|modif", context)),
                (-1, element.in_link and element.index > self._title.index + 60),
            )
            # What touches the title is about this page, whatever its box is called.
            beside_title = (
                element.end_run == self._title.first_run or element.first_run == self._title.end_run
            )
            elsewhere = self._elsewhere(element) and not beside_title
            yield score + _points((-1.5, elsewhere)) - 1.1 * self._distance(element), element

    def _starts(self) -> Scored:
        """An event's own date, and not the day on which its page was posted."""
        for score, element in self._dates():
            text = self.visible_tree.text_of(element)
            context = f"{self._names(element, 2)} {self._text_before(element)[-20:]} {text}".lower()
            is_the_posts = re.search("publish|posted|updat|modif|creat|byline|author", context)
            yield (
                score + _points((-5, is_the_posts), (1, re.search(r"event|start|when|\d[:h]\d\d", context))),
                element,
            )

    def _update_notes(self) -> Scored:
        """A manual is full of dates. Only one that is labelled as the page's last change is its own."""
        for element, text in self._short_texts:
            is_dated = _machine_date(element) or _DATE.search(text)
            if is_dated and _UPDATE_NOTE.search(f"{self._text_before(element)[-25:]} {text}"):
                yield 3 + _points((1, _machine_date(element))) - len(text) / 60, element

    def _prices(self) -> Scored:
        amounts = {text for _, text in self._short_texts if _PRICE.search(text) and re.search("[1-9]", text)}
        is_the_only_one = len({re.sub(r"\D", "", text) for text in amounts if len(text) < 20}) == 1
        for element, text in self._short_texts:
            if len(text) > 40 or not re.search("[1-9]", text):
                continue
            names = self._names(element, 3)
            signed, named = len(_PRICE.findall(text)), bool(re.search("price|preis|prix|precio", names))
            if not signed and not (named and re.fullmatch(r"[\d ,.]+[.,]\d\d", text)):
                continue
            struck = any(e.tag in ("del", "s", "strike") for e in element.lineage())
            score = 2 - len(text) / 30
            score += _points(
                (1.5, named),
                (2, named and is_the_only_one),
                (0.7, re.search("sale|final|current|now|special|our|offer", names)),
                (-4, struck),
                # Where nothing is reduced, the regular price is the price.
                (1, "regular" in names and not self.visible_tree.page.tree.css_first(_REDUCED)),
                (-1.5, _NOT_THE_PRICE.search(f"{self._names(element, 2)} {text.lower()}")),
                (-1, signed != 1),
                (-0.7, element.roles & ROLES["hidden"]),
                (-1, element.in_link),
            )
            yield score - 2 * self._elsewhere(element) - 1.5 * self._distance(element), element

    def _skus(self) -> Scored:
        in_address = codes_in(self.visible_tree.page.url)
        for element, text in self._short_texts:
            if len(text) > 50 or not re.search(r"\d", text):
                continue
            before = self._text_before(element)
            bare = " " not in text and len(text) > 2
            labelled = (_SKU_LABEL.match(text) and len(text.split()) < 5) or (
                bare and len(before) < 25 and _SKU_LABEL.match(before)
            )
            pattern = r"sku|(product|item|article)[-_]*(code|number|id\b|no\b)"
            named = bool(re.search(pattern, self._names(element, 2))) and (bare or bool(labelled))
            if labelled or named:
                score = 1.5 + _points(
                    (2, any(code in text for code in in_address)),
                    (1, labelled),
                    (1, named),
                    (0.3, bare),
                    (1, "sku" in f"{before} {text}".lower()),
                )
                yield score - 2 * self._elsewhere(element) - self._distance(element), element

    @cached_property
    def _title(self) -> Element:
        return next(iter(_best(self._titles())), self.visible_tree.elements[0])

    @cached_property
    def _short_texts(self) -> list[tuple[Element, str]]:
        return [
            (element, self.visible_tree.text_of(element))
            for element in self.visible_tree.elements
            if 0 < self.visible_tree.words[element] < 18
            # Not a few words of a sentence.
            and self.visible_tree.runs[element.first_run].paragraph.words < 30
        ]

    def _text_before(self, element: Element) -> str:
        return self.visible_tree.runs[element.first_run - 1].text if element.first_run else ""

    def _names(self, element: Element, levels: int) -> str:
        near = islice(element.lineage(), levels)
        return " ".join(e.attributes.get(name) or "" for e in near for name in NAMING_ATTRIBUTES).lower()

    def _elsewhere(self, element: Element) -> bool:
        """Whether it is in a part of the page that is about something else."""
        return any(
            e.roles & ELSEWHERE
            and self.sample.hope[e] < 0.1 * self.sample.best_hope
            and not any(e.holds(h1) for h1 in self.sample.matches.get("h1", ()))
            for e in element.lineage()
        )

    def _content_before(self, element: Element) -> float:
        return self._content.before[element.first_run] / (self.sample.best_hope or 1)

    def _distance(self, element: Element) -> float:
        """From 0 beside the title, towards 2 far from it. Above the title, far comes sooner."""
        runs = element.first_run - self._title.first_run
        runs = runs if runs >= 0 else -3 * runs
        return 2 * runs / (runs + 40)


def opening_of(title: str) -> str:
    return _TITLE_SEPARATOR.split(title)[0]


def _best(scored: Scored) -> list[Element]:
    """Of equals, the first on the page; of nested equals, the outermost that has a name."""
    ranked = sorted(
        (-score - _points((0.01, selectors_of(e))), e.index, e) for score, e in scored if score > 0
    )
    return [element for _, _, element in ranked[:CANDIDATES_TRIED]]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _could_be_a_name(text: str) -> bool:
    if not 2 < len(text) < 60 or len(text.split()) > 7 or _NOT_A_NAME.search(text) or _DATE.search(text):
        return False
    return any(map(str.isalpha, text)) and (" " not in text or not text.islower())


def _shows_date(node: LexborNode) -> bool:
    return bool(_DATE.search(" ".join(node.text(separator=" ").split())[:500]))


def _anything(node: LexborNode) -> bool:
    return True


def _machine_date(element: Element) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d", element.attributes.get("datetime") or ""))


def _points(*signs: tuple[float, object]) -> float:
    """The points of those signs that are present."""
    return sum(points for points, is_present in signs if is_present)
