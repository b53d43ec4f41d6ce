"""Keeps a manual whole. Its pages without code or reference tables look, one by one, like any plain page."""

from collections import Counter

from crawler_factory.discovery.grouping.samples import Sample, likeness, usual_template

LEAST_PAGES = 8
SAME_FRAME = 0.6
SHARE_OF_A_FOLDER = 0.25
MOVED = 0.8
"""The share of a page's chance of being a plain page that goes to the manual."""


def favour_the_manual(samples: list[Sample]) -> None:
    """Changes the scores of the pages that share the manual's template and folders."""
    manual = [sample for sample in samples if sample.scores["docs"] > 0.5]
    frame = usual_template(manual)
    alike = [sample for sample in samples if frame and likeness(sample.template, frame) >= SAME_FRAME]
    if len(manual) < max(LEAST_PAGES, len(alike) / 2):
        return
    # A project's own pages often borrow the manual's template, but not its folders.
    pages, of_the_manual = (Counter(each.in_site.section for each in some) for some in (alike, manual))
    for sample in alike:
        if of_the_manual[sample.in_site.section] >= SHARE_OF_A_FOLDER * pages[sample.in_site.section]:
            moved = MOVED * sample.scores["marketing"]
            sample.scores["docs"] += moved
            sample.scores["marketing"] -= moved
