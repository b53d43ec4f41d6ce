"""A page's own content as Markdown, in sections by its headings."""

import re
from html import escape
from textwrap import indent
from typing import Any, NamedTuple

from markdownify import MarkdownConverter

from crawler_factory.content import Page
from crawler_factory.extract import Plan, render_markup
from crawler_factory.sandbox import run_extractor

_MARK = "\ue000"
"""Sets a heading's level and anchor off in the text. The extractor has taken this character out."""
_HEADING = re.compile(rf"^{_MARK}(\d){_MARK}([^{_MARK}]*){_MARK}([^{_MARK}]*){_MARK}\n", re.MULTILINE)
_SPANS = {"a", "b", "strong", "i", "em", "del", "s", "sub", "sup", "q", "code", "kbd", "samp"}


class Section(NamedTuple):
    trail: list[str]
    """The page's title, and the headings down to its own."""
    anchor: str | None
    text: str


class _Converter(MarkdownConverter):
    def convert_hN(self, n: int, el: Any, text: str, parent_tags: Any) -> str:
        heading: str = super().convert_hN(n, el, text, parent_tags)  # type: ignore[misc]
        if _SPANS & set(parent_tags):  # Inside a link or an emphasis, its signs would show as text.
            return f"{text.strip()} "
        if not text.strip() or {"_inline", "li", "blockquote", "dd", "dt", "pre"} & set(parent_tags):
            return heading if text.strip() else ""
        name, anchor = " ".join(el.get_text().split()), el.get("data-anchor", "")
        return f"\n\n{_MARK}{min(n, 6)}{_MARK}{anchor}{_MARK}{name}{_MARK}\n{heading.lstrip()}"

    def convert_li(self, el: Any, text: str, parent_tags: Any) -> str:
        """markdownify counts the earlier items again for each, which takes minutes on a long list."""
        if el.parent.name != "ol":
            return str(super().convert_li(el, text, parent_tags))  # type: ignore[misc]
        start = el.parent.get("start", "")
        number = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
        el.parent["start"], bullet = str(number + 1), f"{number}. "
        return f"{bullet}{indent(text.strip(), ' ' * len(bullet)).lstrip()}\n" if text.strip() else "\n"

    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> str:
        """The fence is longer than any in the code."""
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        classes = " ".join(
            name for each in (el.code, el, *list(el.parents)[:2]) if each for name in each.get("class", ())
        )
        language = re.search(r"\b(?:language|lang|highlight)-([\w+#-]+)", classes)
        code = text.strip("\n")
        return f"\n\n{fence}{language[1] if language else ''}\n{code}\n{fence}\n\n" if code.strip() else ""


_CONVERTER = _Converter(heading_style="atx", bullets="-", escape_misc=True, table_infer_header=True)


def sections_of(page: Page, plan: Plan, title: str) -> list[Section]:
    [found] = run_extractor(render_markup(plan), page.url, page.text)
    first, *rest = _HEADING.split(_CONVERTER.convert(found["html"]))
    heading = _CONVERTER.convert(f"<p>{escape(title)}</p>").strip()
    sections, trail = (
        [Section([title], None, f"# {heading}\n\n{first.strip()}".strip())],
        list[tuple[str, str]](),
    )
    for level, anchor, name, text in zip(*(rest[place::4] for place in range(4)), strict=True):
        trail = [*(above for above in trail if above[0] < level), (level, name)]
        sections.append(Section([title, *(name for _, name in trail)], anchor or None, text.strip()))
    return sections
