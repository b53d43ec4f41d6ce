"""Keeps a manual whole. Its pages without code or reference tables look, one by one, like any plain page."""

from collections import Counter

from crawler_factory.discovery.grouping.samples import Sample, likeness, usual_template

LEAST_PAGES = 8
SAME_FRAME = 0.6
SHARE_OF_A_FOLDER = SHARE_OF_A_FRAME = 0.25
SIGNS_OF_AN_EVENT = ("round_time", "time_range", "day_range", "future_date", "map_or_calendar")
MOVED = 0.8
"""The share of a page's chance of being a plain page that goes to the manual."""


def favour_the_manual(samples: list[Sample]) -> None:
    """Changes the scores of the pages that share the manual's template and folders."""
    frame = usual_template(_of_the_manual(samples))
    alike = [sample for sample in samples if frame and likeness(sample.template, frame) >= SAME_FRAME]
    if len(_of_the_manual(samples)) < max(LEAST_PAGES, SHARE_OF_A_FRAME * len(alike)):
        return
    for sample in alike:
        _rule_out_a_timeless_event(sample)
    if len(manual := _of_the_manual(samples)) < len(alike) / 2:
        return
    # A project's own pages often borrow the manual's template, but not its folders.
    pages, of_the_manual = (Counter(each.in_site.section for each in some) for some in (alike, manual))
    for sample in alike:
        if of_the_manual[sample.in_site.section] >= SHARE_OF_A_FOLDER * pages[sample.in_site.section]:
            moved = MOVED * sample.scores["marketing"]
            sample.scores["docs"] += moved
            sample.scores["marketing"] -= moved


def _of_the_manual(samples: list[Sample]) -> list[Sample]:
    return [sample for sample in samples if sample.scores["docs"] > 0.5]


def _rule_out_a_timeless_event(sample: Sample) -> None:
    """Manuals are full of sessions, events and tickets, so there only a time or markup makes an event."""
    sources = {hint.source for hint in sample.in_site.hints if hint.content_type == "event"}
    is_an_event = "event" in sample.in_site.declared or sources.intersection(SIGNS_OF_AN_EVENT)
    if not is_an_event and (others := 1 - sample.scores["event"]) > 0:
        sample.scores = {name: score / others for name, score in sample.scores.items()} | {"event": 0}
