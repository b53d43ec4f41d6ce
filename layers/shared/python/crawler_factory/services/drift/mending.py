"""Learns a broken extractor again, and takes of the new one only what is better than the old."""

from collections.abc import Container, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from crawler_factory.blueprint import FieldDecision, Group, Relearnt
from crawler_factory.content import Page
from crawler_factory.discovery import learn_and_try
from crawler_factory.extract import TEXT_PLAN, Extractor, KnownText, Trial, select, try_extractor
from crawler_factory.review import with_fields
from crawler_factory.services.drift.moved import Pair, followed, pairs_of
from crawler_factory.services.drift.text import sorted_lines, strayed


@dataclass
class Mending:
    relearnt: Relearnt | None
    """None if nothing better could be learnt."""
    lines: list[str]
    """Each field's fill rate, and where its sources changed."""


class _Tried(NamedTuple):
    extractor: Extractor
    trial: Trial
    strayed: int
    """Characters of text that it has lost or taken in, since before the site changed."""


def mend(
    group: Group,
    old: Extractor,
    decided: dict[str, FieldDecision],
    pages: list[Page],
    earlier: list[Page],
    chrome: Set[int],
) -> Mending:
    """`old` is as it was learnt, without the fields that a person has `decided` on.

    `earlier` are the same pages from before the site changed, and `chrome` is what the site now repeats.
    """
    known, pairs = KnownText(chrome, sorted_lines(group.extractor, earlier)), pairs_of(earlier, pages)

    def tried(extractor: Extractor) -> _Tried:
        whole = with_fields(extractor, decided).with_text(group.extractor.plan.own_text)
        trial = try_extractor(whole, pages)
        trial.fields = [each for each in trial.fields if decided.get(each.name, FieldDecision()).on]
        by_url = strayed(whole, pages, known.earlier)
        return _Tried(extractor, trial, sum(each.lost + each.taken_in for each in by_url.values()))

    new, held_back, held_out = learn_and_try(pages, old.content_type, old, known=known)
    now = tried(old)
    moved = {name: to for name, field in old.plan.fields.items() if (to := followed(field, pairs)) != field}
    best = _best_of(tried(old.with_fields(old.plan.fields | moved)), tried(new), moved)
    after = tried(_with_roots_of(old, best, pages))
    advice = list(_advice_on_own_selectors(group, pairs))
    if not _is_better(after, now):
        return Mending(None, [*_field_lines(group.trial, now.trial, None), *advice])
    best, test_urls = after.extractor, {page.url for page in held_back.pages}
    trial = try_extractor(best, [page for page in pages if page.url in test_urls])
    relearnt = Relearnt(extractor=best, samples=[page.url for page in pages], trial=trial, held_out=held_out)
    lines = list(_field_lines(group.trial, now.trial, after.trial))
    if now.strayed:
        lines.append(
            f"  the text differs from before by {now.strayed:,} characters "
            f"now, {after.strayed:,} after the repair"
        )
    return Mending(relearnt, lines + advice)


def _advice_on_own_selectors(group: Group, pairs: list[Pair]) -> Iterator[str]:
    """A repair leaves a person's decisions alone."""
    for name in group.added_fields:
        if (field := group.extractor.plan.fields.get(name)) and (to := followed(field, pairs)) != field:
            was, now = field.sources[0].query, to.sources[0].query
            yield f"  ! your selector for {name}, {was}, finds nothing now. Its value is in {now}"


def _best_of(old: _Tried, new: _Tried, moved: Container[str]) -> Extractor:
    """A field that could not be learnt again stays too, since the site may bring it back."""
    was, would_be, old_plan = _rates(old.trial), _rates(new.trial), old.extractor.plan
    fields = dict(new.extractor.plan.fields)
    for name, field in old_plan.fields.items():
        gain = would_be.get(name, 0) - was.get(name, 0)
        if not would_be.get(name) or gain < 0 or (name in moved and not gain):
            fields[name] = field
    best = new.extractor.with_fields(fields)
    if (would_be["content"], -new.strayed) < (was["content"], -old.strayed):
        best.plan = best.plan.model_copy(update={name: getattr(old_plan, name) for name in TEXT_PLAN})
    if would_be["lang"] < was["lang"]:
        best.plan.language_fallbacks = old_plan.language_fallbacks
    return best


def _with_roots_of(old: Extractor, new: Extractor, pages: list[Page]) -> Extractor:
    """Where they still do as well. They have served every page, and the new ones only these samples."""
    if old.plan.roots == new.plan.roots or not all(select(page, old.plan.roots[0]) for page in pages):
        return new
    kept = new.model_copy(update={"plan": new.plan.model_copy(update={"roots": old.plan.roots})})
    return kept if sorted_lines(kept, pages) == sorted_lines(new, pages) else new


def _is_better(new: _Tried, old: _Tried) -> bool:
    """On something, and worse on nothing."""
    was, would_be = _rates(old.trial), _rates(new.trial)
    gains = [would_be.get(name, 0) - was.get(name, 0) for name in was | would_be]
    gains.append(_failures(old.trial) - _failures(new.trial))
    return min(gains) >= 0 and (max(gains) > 0 or new.strayed < old.strayed)


def _rates(trial: Trial) -> dict[str, float]:
    return {field.name: field.fill_rate for field in trial.fields}


def _failures(trial: Trial) -> int:
    return sum(1 for page in trial.pages if page.problem)


def _field_lines(when_learnt: Trial, now: Trial, after: Trial | None) -> Iterator[str]:
    old_sources = {field.name: field.source for field in now.fields}
    for field in (after or now).fields:
        was, is_now = _rates(when_learnt).get(field.name, 0), _rates(now).get(field.name, 0)
        line = f"  {field.name} fills on {was:.0%} of pages before the site changed, {is_now:.0%} now"
        if after:
            line += f", {field.fill_rate:.0%} after the repair"
        if was or is_now or field.fill_rate:
            yield line
        if old_sources.get(field.name) != field.source:
            if field.name in old_sources:
                yield f"  - {field.name}: {old_sources[field.name]}"
            yield f"  + {field.name}: {field.source}"
