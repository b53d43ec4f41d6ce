"""The checks that need only records. One pass keeps a little of each page, so any size of site will do."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import NamedTuple
from zlib import crc32

from crawler_factory.blueprint import Category
from crawler_factory.check.pages import Examined
from crawler_factory.crawl import CheckFinding, Kind, Record

FEW_PAGES, FEW_COPIES = 5, 3
MOST = 0.6
SHORTEST_LINE = 30
PAGES_THAT_PROPOSE = 60
"""A line that is on most of a group's pages is on one of its first."""
WORTH_MENDING, SERIOUS_SHARE = 0.03, 0.25
"""Of a page's text."""
STAND_IN_SHARE = 0.3
"""Of the usual length of a text in the category."""
KEY_FIELDS = ("price", "sku", "date", "author", "ingredients", "location")
FAR = 300
"""Times the usual price, or that small a part of it."""
EARLIEST = datetime(1980, 1, 1, tzinfo=UTC).timestamp()
LOOKS_AHEAD = ("event", "job")
SHOWS_CODE = ("docs", "reference", "forum", "support", "document")
_GARBLED = re.compile("Ã[\x80-\xbf]|â€[™œ“”\x9d]|[ÐÑ][\x80-\xbf][ÐÑ]|\ufffd")
_MARKUP = re.compile(
    r"</(?:p|div|span|a|li)>|\[/[a-z]+_[a-z_]+\]|\{\{ ?[\w.]+ ?\}\}|&(?:amp|nbsp|quot|#\d+);"
)


class _Page(NamedTuple):
    url: str
    group: str
    title: str
    text: int
    """A hash."""
    size: int
    values: Record


Pages = list[tuple[str, str]]


class Tally:
    """For one category."""

    def __init__(self, category: Category) -> None:
        self._category = category
        self._pages: list[_Page] = []
        self._sizes: Counter[str] = Counter()
        self._lines: dict[str, dict[str, list[int]]] = defaultdict(dict)
        """By group and line, the pages that have it."""
        self._seen_texts: set[int] = set()
        self._faults: dict[tuple[Kind, str], Pages] = defaultdict(list)
        self._details: dict[tuple[Kind, str], str] = {}
        self._copies: list[tuple[_Page, str]] = []
        self.count = 0

    def add(self, page: Examined) -> None:
        self.count += 1
        self._note_faults(page)
        if not page.records:
            return
        values = {
            name: value
            for name in (*KEY_FIELDS, "date_timestamp", "currency", "lang")
            if (value := page.first.get(name))
        }
        values |= {"ingredients": True} if "ingredients" in values else {}
        text = crc32(page.text.encode(errors="replace"))
        self._pages.append(_Page(page.url, page.group, page.title, text, len(page.text), values))
        if page.copy_of:
            self._copies.append((self._pages[-1], page.copy_of))
        elif text not in self._seen_texts:
            self._seen_texts.add(text)
            self._count_lines(page)

    def findings(self) -> Iterator[CheckFinding]:
        for (kind, case), pages in self._faults.items():
            is_serious = kind == "over_limits" or self._is_many(pages, 0.1)
            yield self._finding(kind, pages, self._details[kind, case], serious=is_serious)
        yield from self._repeated_text()
        yield from self._shared_texts()
        yield from self._shared_titles()
        yield from self._empty_fields()
        yield from self._odd_values()
        named = {page.url: (page.title, page.values.get("date")) for page in self._pages if self._copies}
        copies = [page[:2] for page, original in self._copies if named.get(original) == named[page.url]]
        if len(copies) >= FEW_COPIES:
            yield self._finding("copies", copies, serious=self._is_many(copies, 0.3))

    def _note_faults(self, page: Examined) -> None:
        def note(kind: Kind, case: str, detail: str) -> None:
            self._faults[kind, case].append(page.named)
            self._details.setdefault((kind, case), detail)

        if page.problem and ("over the limit" in page.problem or "duplicate" in page.problem):
            note("over_limits", "", page.problem)
        elif page.problem and page.problem != "no text":  # Only its markup shows whether it has any.
            note("no_record", page.problem[:20], page.problem)
        text = f"{page.title} {page.text[:5000]}"
        marks = [] if text.isascii() or self._category.has_documents else list(_GARBLED.finditer(text))
        if self._category.content_type not in SHOWS_CODE:
            marks += _MARKUP.finditer(page.title)
        if marks and (len(marks) >= 3 or marks[0].start() < len(page.title)):
            note("garbled_text", "", text[max(0, marks[0].start() - 30) : marks[0].end() + 30])

    def _count_lines(self, page: Examined) -> None:
        self._sizes[page.group] += 1
        lines, proposes = self._lines[page.group], self._sizes[page.group] <= PAGES_THAT_PROPOSE
        for line in dict.fromkeys(page.text.split("\n")):
            if line in lines or (proposes and len(line) >= SHORTEST_LINE):
                lines.setdefault(line, []).append(len(self._pages) - 1)

    def _repeated_text(self) -> Iterator[CheckFinding]:
        for group, lines in self._lines.items():
            least = max(FEW_PAGES, MOST * self._sizes[group])
            repeated = {line: places for line, places in lines.items() if len(places) >= least}
            sizes: Counter[int] = Counter()
            for line, places in repeated.items():
                sizes.update(dict.fromkeys(places, len(line)))
            share = median([size / self._pages[place].size for place, size in sizes.items()] or [0])
            if share >= WORTH_MENDING:
                pages = [self._pages[place][:2] for place in sizes]
                yield self._finding(
                    "repeated_text", pages, max(repeated, key=len), serious=share >= SERIOUS_SHARE
                )

    def _shared_texts(self) -> Iterator[CheckFinding]:
        """Pages of many titles with one short text, or none, have a stand-in where their own should be."""
        by_text: dict[int, dict[str, _Page]] = defaultdict(dict)
        for page in self._pages:
            by_text[page.text].setdefault(page.title, page)
        usual = median([page.size for page in self._pages] or [0])
        for same in by_text.values():
            pages, size = [page[:2] for page in same.values()], next(iter(same.values())).size
            if len(pages) >= FEW_PAGES and size < STAND_IN_SHARE * usual:
                detail = "a title and the same few words" if size else "a title"
                yield self._finding("not_content", pages, detail, serious=self._is_many(pages, 0.3))

    def _shared_titles(self) -> Iterator[CheckFinding]:
        """The dates of one course, or a page's versions, share a title rightly. They differ in date, or
        little.
        """
        by_title: dict[tuple[str, str], dict[int, _Page]] = defaultdict(dict)
        copies = {page.url for page, _ in self._copies}
        for page in self._pages:
            if page.title and page.url not in copies:
                date = page.values.get("date", "") if self._category.content_type == "event" else ""
                by_title[page.title, f"{date} {page.values.get('lang')}"].setdefault(page.text, page)
        for (title, _), same in by_title.items():
            pages = [page[:2] for page in same.values()]
            in_its_groups = sum(self._sizes[group] for group in {group for _, group in pages})
            if len(pages) >= max(FEW_PAGES, min(4 * FEW_PAGES, 0.2 * in_its_groups)):
                yield self._finding("shared_title", pages, title, serious=self._is_many(pages, 0.3))

    def _empty_fields(self) -> Iterator[CheckFinding]:
        """A template is a group, or a folder of one."""
        templates: dict[tuple[str, str], list[_Page]] = defaultdict(list)
        for page in self._pages:
            templates[page.group, page.url.rstrip("/").rpartition("/")[0]].append(page)
            templates[page.group, ""].append(page)
        for name in KEY_FIELDS:
            bare = (
                some
                for some in templates.values()
                if len(some) >= FEW_PAGES and not any(name in each.values for each in some)
            )
            pages = list(dict.fromkeys(page[:2] for some in bare for page in some))
            filled = sum(name in page.values for page in self._pages)
            if pages and filled >= max(FEW_PAGES, len(pages), 0.9 * (len(self._pages) - len(pages))):
                yield self._finding(
                    "empty_field", pages, name, serious=name == "price" and self._is_many(pages, 0.1)
                )

    def _odd_values(self) -> Iterator[CheckFinding]:
        odd: dict[str, list[tuple[_Page, object]]] = defaultdict(list)
        prices: dict[str, list[_Page]] = defaultdict(list)
        soon = (datetime.now(UTC) + timedelta(days=2)).timestamp()
        for page in self._pages:
            if isinstance(page.values.get("price"), int | float):
                prices[str(page.values.get("currency"))].append(page)
            if isinstance(time := page.values.get("date_timestamp"), int | float):
                if time > soon and self._category.content_type not in LOOKS_AHEAD:
                    odd["the date {} is in the future"].append((page, page.values.get("date")))
                elif time < EARLIEST and self._category.content_type != "event":
                    odd["the date {} is older than the web"].append((page, page.values.get("date")))
        for priced in prices.values():
            usual = median(page.values["price"] for page in priced)
            for page in priced if len(priced) >= FEW_PAGES else ():
                if not usual / FAR < page.values["price"] < usual * FAR:
                    odd[f"the price is {{}}, where {usual:g} is usual"].append((page, page.values["price"]))
        for name in ("price", "sku", "date"):
            having = [page for page in self._pages if name in page.values]
            if len(having) >= 2 * FEW_PAGES and len({str(page.values[name]) for page in having}) == 1:
                odd[f"the {name} is {{}} on every one"] = [(page, page.values[name]) for page in having]
        for words, found in odd.items():
            pages = [page[:2] for page, _ in found]
            is_serious = self._is_many(pages, 0.1) and "every one" not in words
            yield self._finding("odd_value", pages, words.format(found[0][1]), serious=is_serious)

    def _is_many(self, pages: Pages, share: float) -> bool:
        return len(pages) >= max(3, share * self.count)

    def _finding(self, kind: Kind, pages: Pages, detail: str = "", *, serious: bool) -> CheckFinding:
        return CheckFinding.of(kind, self._category.name, pages, detail, serious=serious)
