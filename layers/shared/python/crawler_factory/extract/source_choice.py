"""Chooses, from all the places where a field's value may be, those that suit this template."""

import re
from collections import Counter
from collections.abc import Sequence

from crawler_factory.content import LABELS, Page, RecordField, Source
from crawler_factory.extract.finders import Finder, opening_of
from crawler_factory.extract.labels import labels_for, languages_with_label, literal_labels
from crawler_factory.extract.lookups import JSON_LD, shows_more_than_declared
from crawler_factory.extract.navigation import sections
from crawler_factory.extract.repeats import shared_headings
from crawler_factory.extract.selectors import select
from crawler_factory.extract.text_plan import Sample
from crawler_factory.extract.visible_tree import VisibleTree
from crawler_factory.urls import is_version, language_root, path_of

MAX_LEARNT_SOURCES = 3
DATE_IN_PATH = re.compile(r"/(19|20)\d\d(/\d\d/\d\d(?=/|$)|-\d\d-\d\d\b)")  # As in js/sources.js.
DIFFERS_BY_PAGE = ("description", "image", "sku")
"""A source that gives every sample the same one of these has the site's, or another product's."""
LEAST_TO_COMPARE = 3
ON_MOST_PAGES = ("role", "image")
"""Their finders will take whatever is near the title, so one page's word is not enough."""


class SourceChooser:
    def __init__(self, samples: Sequence[Sample], languages: Sequence[str]) -> None:
        self._samples, self._languages = samples, languages
        self._trees = [sample.visible_tree for sample in samples]
        tab_titles = Counter(each.tab_title for each in self._trees)
        shared = shared_headings(self._trees)
        self._finders = [
            Finder(sample, tab_titles[sample.visible_tree.tab_title] == 1, shared) for sample in samples
        ]
        self._learnt: dict[str, list[Source]] = {}

    def choose(self, name: str, field: RecordField) -> list[Source]:
        sources: list[Source] = []
        for source in field.sources:
            if source.kind == "learnt":
                learnt = self._learnt_sources(source.query)
                is_fuller = source.query == "ingredients" and self._mostly_fuller(learnt)
                sources = [*learnt, *sources] if is_fuller else [*sources, *learnt]
            elif source.kind == "label":
                sources.append(self._with_labels(source))
            elif source.kind != "path" or self._needs(source, sources):
                sources.append(source)
        if name in DIFFERS_BY_PAGE:
            sources = [source for source in sources if not self._is_the_same_everywhere(source)]
        # Each selector costs time on every page, so spare ones go where every sample has a value.
        # But a page of an unseen template needs a title too.
        if name != "title" and self._trees and all(_any_has(each, sources) for each in self._trees):
            sources = [each for each in sources if each.kind not in ("css", "label") or self.fills([each])]
        return list({(source.kind, source.query, source.attribute): source for source in sources}.values())

    def breadcrumb_boxes(self) -> list[str]:
        """Those with a name of their own. Another page may have anything in the same place."""
        return [
            each.query for each in self._learnt_sources("breadcrumbs") if not re.search("[ >]", each.query)
        ]

    def fills(self, sources: Sequence[Source]) -> bool:
        return any(_any_has(each, sources) for each in self._trees)

    def _needs(self, source: Source, earlier: Sequence[Source]) -> bool:
        return not self._trees or any(
            _has(each, source) and not _any_has(each, earlier) for each in self._trees
        )

    def _with_labels(self, source: Source) -> Source:
        if source.query not in LABELS:
            return Source(kind="label", query=literal_labels(source.query.split("|")))
        seen = [code for each in self._trees for code in languages_with_label(source.query, each)]
        return Source(kind="label", query=labels_for(source.query, [*self._languages, *seen]))

    def _mostly_fuller(self, learnt: Sequence[Source]) -> bool:
        fuller = [each for each in self._trees if learnt and shows_more_than_declared(each.page, learnt[0])]
        return 2 * len(fuller) > len(self._trees)

    def _is_the_same_everywhere(self, source: Source) -> bool:
        values = {
            tuple(run.text for run in each.runs): value
            for each in self._trees
            if (value := _value(each, source))
        }
        return len(values) >= max(LEAST_TO_COMPARE, len(self._trees) - 1) and len(set(values.values())) == 1

    def _learnt_sources(self, what: str) -> list[Source]:
        if what not in self._learnt:
            self._learnt[what] = sections(self._samples) if what == "section" else self._found_by_vote(what)
        return self._learnt[what]

    def _found_by_vote(self, what: str) -> list[Source]:
        """The selectors found on single pages, those first that would mislead on the fewest others."""
        found = [(finder.visible_tree, finder.find(what)) for finder in self._finders]
        votes: dict[str, tuple[int, int, Source]] = {}
        for _, source in found:
            if source and source.query not in votes:
                matched = [(each, own) for each, own in found if _has(each, source)]
                right = sum(
                    own is not None and _value(each, own) == _value(each, source) for each, own in matched
                )
                texts = {_value(each, source) for each, _ in matched}
                is_site_name = what in ("title", "role") and len(matched) > 2 and len(texts) == 1
                if what == "tab_title":
                    is_site_name = 2 * len(set(map(opening_of, texts))) <= len(matched)
                least = len(found) / 2 if what in ON_MOST_PAGES else len(matched) / 2
                if right >= least and not is_site_name:
                    votes[source.query] = (len(matched) - right, -right, source)
        chosen: list[Source] = []
        left = [each for each, own in found if own]
        for *_, source in sorted(votes.values(), key=lambda vote: vote[:2]):
            if any(_has(each, source) for each in left):
                chosen.append(source)
                left = [each for each in left if not _has(each, source)]
        return chosen[:MAX_LEARNT_SOURCES]


def _any_has(visible_tree: VisibleTree, sources: Sequence[Source]) -> bool:
    return any(_has(visible_tree, source) for source in sources)


def _has(visible_tree: VisibleTree, source: Source) -> bool:
    page = visible_tree.page
    match source.kind:
        case "jsonld":
            types, *steps = source.query.split(".")
            scripts = " ".join(script.text() for script in page.tree.css(JSON_LD))
            has_type = scripts and (types == "*" or re.search(f'(?:{types})["&]', scripts))
            return bool(has_type) and all(re.search(f'[";]{re.escape(step)}["&]', scripts) for step in steps)
        case "meta":
            return bool(visible_tree.meta.get(source.query.lower()))
        case "path":
            return _is_in_the_path(page, source.query)
        case "label":
            opening = re.compile(rf"[\s【■●]*(?:{source.query})[\s】]*([:：#]|$)", re.I)
            return any(opening.match(run.text) and not run.element.in_link for run in visible_tree.runs)
        case "css" | "breadcrumbs":
            nodes = select(page, source.query)
            return any(source.attribute is None or source.attribute in node.attributes for node in nodes)
    return True


def _is_in_the_path(page: Page, what: str) -> bool:
    if what == "language":
        return language_root(page.url) is not None
    if what == "date":
        return DATE_IN_PATH.search(path_of(page.url)) is not None
    return any(map(is_version, path_of(page.url).split("/")))


def _value(visible_tree: VisibleTree, source: Source) -> str:
    """Roughly what the extractor would read, where that is simple to say."""
    if source.kind == "meta":
        return visible_tree.meta.get(source.query.lower(), "")
    for node in select(visible_tree.page, source.query)[:1] if source.kind in ("css", "breadcrumbs") else ():
        return node.attributes.get(source.attribute or "content") or " ".join(node.text().split())
    return ""
