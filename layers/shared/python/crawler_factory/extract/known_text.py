"""What is known of a page's text from outside its samples: the site's menus, and its earlier records."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from crawler_factory.content import Page, bounded, run_hash, words_in
from crawler_factory.extract.plain import as_plain_text
from crawler_factory.extract.visible_tree import Paragraph, VisibleTree

SURE = 0.98


@dataclass(frozen=True)
class SortedLines:
    """A page's lines, as an extractor sorted them."""

    kept: Set[str]
    left_out: Set[str]

    @classmethod
    def of(cls, page: Page, records: list[dict[str, Any]]) -> SortedLines:
        kept: set[str] = set()
        for record in map(as_plain_text, records):
            kept.update(str(record.get("content") or "").split("\n"))
            kept.update(filter(None, [record.get("title"), *(record.get("hierarchy") or {}).values()]))
        shown = {paragraph.text for paragraph in VisibleTree(bounded(page)).paragraphs}
        # By their words, as an extractor takes signs such as a heading's ¶ out of a line.
        worded = {tuple(words_in(line)) for line in kept} - {()}
        kept = {line for line in shown if line in kept or tuple(words_in(line)) in worded}
        return cls(kept=kept, left_out=shown - kept)


@dataclass(frozen=True)
class KnownText:
    site_chrome: Set[int] = frozenset()
    """The `run_hash` of each text that the site repeats around its pages."""
    earlier: Mapping[str, SortedLines] = field(default_factory=dict)
    """By URL, from before a redesign. The markup changes then, but most of the words stay."""

    def corrected(self, tree: VisibleTree, likelihoods: list[float]) -> list[float]:
        if not (lines := self.earlier.get(tree.page.url)):
            return likelihoods
        return [
            SURE if each.text in lines.kept else 1 - SURE if each.text in lines.left_out else likelihood
            for each, likelihood in zip(tree.paragraphs, likelihoods, strict=True)
        ]

    def is_site_chrome(self, paragraph: Paragraph) -> bool:
        return all(run_hash(run.text) in self.site_chrome for run in paragraph.runs)

    def was_left_out(self, tree: VisibleTree, paragraph: Paragraph) -> bool:
        lines = self.earlier.get(tree.page.url)
        return lines is not None and paragraph.text in lines.left_out


NOTHING_KNOWN = KnownText()
