"""Learns extractors again from a crawl's pages, and keeps what makes the check better and nothing worse."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from crawler_factory.blueprint import Blueprint, Category, Decisions, Group, Relearnt, save_blueprint
from crawler_factory.check.examining import Examination, examine
from crawler_factory.check.pages import Examined, extracted
from crawler_factory.check.sample import Markup, by_chance
from crawler_factory.check.tally import FEW_PAGES, MOST, SHORTEST_LINE
from crawler_factory.content import Page, RecordField, bounded
from crawler_factory.crawl import Mend
from crawler_factory.extract import (
    COMPARED_CHARACTERS,
    TEXT_PLAN,
    Extractor,
    learn_extractor,
    preview_of,
    try_extractor,
)
from crawler_factory.job import Job
from crawler_factory.review import as_learnt, findings_and_decisions, resolve, with_fields

JUDGED_ON, AT_FAULT, LEARNT_FROM, TRIED_ON = 60, 6, 14, 5
MOST_LINES = 60
TOLERANCE = 0.02
"""Of the share of its own text that a group keeps, and of each field's fill rate."""


@dataclass
class _Verdict:
    pages: list[Examined]
    faults: Counter[str]
    own_text: float
    filled: Counter[str]

    def is_better_than(self, other: _Verdict) -> bool:
        lost = other.filled - self.filled
        keeps_fields = max(lost.values(), default=0) <= TOLERANCE * len(self.pages)
        keeps_text = self.own_text >= other.own_text - TOLERANCE
        return self.faults < other.faults and keeps_fields and keeps_text


def mend_extractors(job: Job, blueprint: Blueprint, examined: Examination) -> list[Mend]:
    """Stores a new version, if any is mended. Only the findings change, so a person's decisions stay."""
    findings, decisions = findings_and_decisions(job, blueprint)
    faults = [finding for finding in examined.findings if finding.may_be_relearnt]
    at_fault, mends = {url for finding in faults for url in finding.examples}, []
    known = {each.page.url: each.markup for each in examined.sample}
    for id, (category, group) in blueprint.owners().items():
        if (
            group.extractor.is_edited
            or category.has_documents
            or not any(id in each.groups for each in faults)
        ):
            continue
        own = [each for each in examined.sample if each.page.group == id]
        own.sort(key=lambda each: (each.page.url not in at_fault, by_chance(each.page)))
        mender = Mender(
            category,
            group,
            decisions,
            [page for each in own[:JUDGED_ON] if (page := each.page.load())],
            known,
        )
        if mended := mender.mend(findings.extractor_of(id, category.content_type) or as_learnt(group)):
            extractor, mend = mended
            samples = [seen.page for url in group.samples if (seen := job.pages.saved(url)) and seen.page]
            relearnt = Relearnt(
                extractor=extractor,
                samples=group.samples,
                trial=try_extractor(extractor, samples[-TRIED_ON:]),
                held_out=False,
            )
            findings.relearnt.setdefault(id, {})[category.content_type] = relearnt
            mends.append(mend)
    if mends:
        change = f"Mended from the crawl: {', '.join(mend.group for mend in mends)}"
        save_blueprint(job.store, resolve(job, findings, decisions, blueprint), change)
        job.session = job.store.session()
        job.audit("edited", change)
    return mends


class Mender:
    """For one group. The first of its `pages` are learnt from, and all are judged."""

    def __init__(
        self,
        category: Category,
        group: Group,
        decisions: Decisions,
        pages: list[Page],
        known: dict[str, Markup],
    ) -> None:
        self._category, self._group, self._decisions, self._known = category, group, decisions, known
        self._pages = pages

    def mend(self, old: Extractor) -> tuple[Extractor, Mend] | None:
        """Each change is tried by itself, on top of those that were kept."""
        best, changes = old, list[str]()
        first = verdict = self._judged(old)
        for learnt_from in (self._pages[:LEARNT_FROM], self._pages[:AT_FAULT]):
            if verdict.faults.total():
                new = learn_extractor(list(map(bounded, learnt_from)), old.content_type, old)
                for change, update in _differences(best, new):
                    candidate = _with(best, update)
                    if (judged := self._judged(candidate)).is_better_than(verdict):
                        best, verdict, changes = candidate, judged, [*changes, change]
        candidate = _with(best, {"repeated": [*best.plan.repeated, *_repeated_lines(verdict.pages)]})
        if verdict.faults["repeated_text"] and (judged := self._judged(candidate)).is_better_than(verdict):
            best, verdict, changes = candidate, judged, [*changes, "the lines that most pages repeat"]
        pairs = (
            pair
            for pair in zip(first.pages, verdict.pages, strict=False)
            if pair[0].records != pair[1].records
        )
        if not (pair := next(pairs, None)):
            return None
        return best, Mend(
            category=self._category.name,
            group=self._group.id,
            change=f"Learnt again: {', '.join(dict.fromkeys(changes))}.",
            faults_before=first.faults.total(),
            faults_after=verdict.faults.total(),
            url=pair[0].url,
            before=preview_of(pair[0].records) if pair[0].records else {},
            after=preview_of(pair[1].records) if pair[1].records else {},
        )

    def _judged(self, learnt: Extractor) -> _Verdict:
        key, id = self._category.key, self._group.id
        extractor = with_fields(learnt, self._decisions.fields_of(key, id)).with_text(
            self._decisions.text_of(key, id)
        )
        pages = list(extracted(extractor, self._category, id, self._pages))
        found, faults = examine(pages, self._known), Counter[str]()
        for finding in found.findings:
            faults[finding.kind] += finding.count
        shares = [1 - each.missing_share for each in found.sample if each.own] or [1]
        filled = Counter(name for page in pages for name in page.first if name in learnt.plan.fields)
        return _Verdict(pages, faults, sum(shares) / len(shares), filled)


def _differences(old: Extractor, new: Extractor) -> Iterator[tuple[str, dict[str, object]]]:
    if any(getattr(old.plan, name) != getattr(new.plan, name) for name in TEXT_PLAN):
        yield "the text", {name: getattr(new.plan, name) for name in TEXT_PLAN}
        yield "the text", {"roots": list(dict.fromkeys([*new.plan.roots[:1], *old.plan.roots]))}
        yield "the text", {"drop": list(dict.fromkeys([*old.plan.drop, *new.plan.drop]))}
    for name, field in new.plan.fields.items():
        if (was := old.plan.fields.get(name)) != field:
            more = [source for source in field.sources if was and source not in was.sources]
            if was and more:
                yield name, {name: was.model_copy(update={"sources": was.sources + more})}
            yield name, {name: field} | ({"site_names": new.plan.site_names} if name == "title" else {})


def _with(extractor: Extractor, update: dict[str, object]) -> Extractor:
    """`update` has parts of the plan, and fields."""
    fields = {name: value for name, value in update.items() if isinstance(value, RecordField)}
    plan = {name: value for name, value in update.items() if name not in fields}
    plan["fields"] = extractor.plan.fields | fields
    return extractor.model_copy(update={"plan": extractor.plan.model_copy(update=plan)})


def _repeated_lines(pages: list[Examined]) -> list[str]:
    texts = {page.text for page in pages}
    counts = Counter(
        line
        for text in sorted(texts)
        for line in dict.fromkeys(text.split("\n"))
        if len(line) >= SHORTEST_LINE
    )
    return [
        line[:COMPARED_CHARACTERS]
        for line, count in counts.most_common(MOST_LINES)
        if count >= max(FEW_PAGES, MOST * len(texts))
    ]
