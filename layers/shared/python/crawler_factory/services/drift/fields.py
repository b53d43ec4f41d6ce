"""Runs the blueprint's extractors on fresh pages, to find the fields that have stopped filling."""

from collections.abc import Iterable, Iterator, Sequence

from crawler_factory.blueprint import Blueprint, Category, Group, Router
from crawler_factory.check import examine, extracted, sampled_pages
from crawler_factory.content import Page
from crawler_factory.discovery import Outage
from crawler_factory.extract import select, try_extractor
from crawler_factory.job import Job
from crawler_factory.services.drift.record import Change
from crawler_factory.services.drift.sections import Tally
from crawler_factory.services.drift.text import sorted_lines, strayed

PAGES_TRIED = 8
ENOUGH_PAGES = 3
"""Beyond these and the samples, only pages that cost no request are tried."""
USUALLY_FILLED = 0.6
STOPPED_SHARE = 0.5


def fresh_pages(fresh: Job, blueprint: Blueprint, group: Group, tally: Tally) -> list[Page]:
    """Its own samples come first, so that like is compared with like."""
    router, pages = Router(blueprint.routes), list[Page]()
    for url in list(dict.fromkeys([*group.samples, *tally.examples.get(group.id, [])]))[: 3 * PAGES_TRIED]:
        is_needed = url in group.samples or len(pages) < ENOUGH_PAGES
        seen = fresh.pages.visit(url) if is_needed else fresh.pages.saved(url)
        page = seen.page if seen else None
        route = router.by_page(page) if page else None
        # A redesign may take away the very element that told this group from another.
        if page and page.url == url and (url in group.samples or (route and route.group == group.id)):
            pages.append(page)
        if len(pages) == PAGES_TRIED:
            break
    return pages


def field_changes(
    baseline: Job, fresh: Job, blueprint: Blueprint, tally: Tally, outages: Sequence[Outage] = ()
) -> Iterator[Change]:
    for category, group in blueprint.owners().values():
        if not (category.selected and tally.groups[group.id]):
            continue
        urls = [*group.samples, *tally.examples[group.id]]
        if any(outage.covers(url) for outage in outages for url in urls):
            continue
        if not (pages := fresh_pages(fresh, blueprint, group, tally)):
            continue
        earlier = earlier_pages(baseline, pages)
        if len(earlier) > 1:
            pages = [page for page in pages if any(page.url == old.url for old in earlier)]
        was = try_extractor(group.extractor, earlier) if earlier else group.trial
        rates = {field.name: field.fill_rate for field in was.fields}
        stopped = set()
        for field in try_extractor(group.extractor, pages).fields:
            before = rates.get(field.name, 0)
            if before >= USUALLY_FILLED and field.fill_rate <= before * STOPPED_SHARE:
                stopped.add(field.name)
                yield Change(
                    kind="field",
                    message=f"In {_name_of(category, group)}, {field.name} fills "
                    f"on {field.fill_rate:.0%} of pages, "
                    f"down from {before:.0%}.",
                    category=category.name,
                    group=group.id,
                    field=field.name,
                    before=before,
                    after=field.fill_rate,
                    examples=[page.url for page in pages[:3]],
                )
        if not category.has_documents and "content" not in stopped:
            yield from _text_change(category, group, earlier, pages)


def _name_of(category: Category, group: Group) -> str:
    return f"{category.name} ({group.id})" if len(category.groups) > 1 else category.name


def earlier_pages(baseline: Job, pages: Iterable[Page]) -> list[Page]:
    return [seen.page for page in pages if (seen := baseline.pages.saved(page.url)) and seen.page]


def _text_change(
    category: Category, group: Group, earlier: list[Page], pages: list[Page]
) -> Iterator[Change]:
    """The text still fills then, but with less of the page's own, or with menus in it."""
    by_url = strayed(group.extractor, pages, sorted_lines(group.extractor, earlier))
    faults = {
        "lack text that they had, and that the pages still show": [
            url for url, each in by_url.items() if each.has_lost_text
        ],
        "take in text that they left out, such as menus": [
            url for url, each in by_url.items() if each.has_taken_in_chrome
        ],
    }
    for fault, urls in faults.items():
        # On one page alone, a teaser may have moved between the sidebar and the text.
        is_sure = len(urls) > 1 or _matching(group, earlier) != _matching(group, pages)
        if is_sure and len(urls) > STOPPED_SHARE * len(by_url):
            yield Change(
                kind="field",
                message=f"In {_name_of(category, group)}, records now {fault}.",
                category=category.name,
                group=group.id,
                field="content",
                examples=urls[:3],
            )


def _matching(group: Group, pages: list[Page]) -> set[str]:
    """Which of the learnt selectors for the text find anything."""
    plan = group.extractor.plan
    return {each for each in (*plan.roots, *plan.drop) if any(select(page, each) for page in pages)}


def check_changes(
    baseline: Job,
    fresh: Job,
    blueprint: Blueprint,
    tally: Tally,
    outages: Sequence[Outage],
    known: list[Change],
) -> Iterator[Change]:
    """The serious findings of `check` that the same pages did not have before."""
    if outages:
        return
    reported = {change.group for change in known}
    groups = [
        pair
        for id, pair in blueprint.owners().items()
        if pair[0].selected and tally.groups[id] and id not in reported
    ]
    now = [
        page
        for category, group in groups
        for page in extracted(
            group.extractor, category, group.id, fresh_pages(fresh, blueprint, group, tally)
        )
    ]
    if not (found := [each for each in examine(now).findings if each.serious]):
        return
    earlier = list(sampled_pages(baseline, blueprint))
    before = {(each.kind, each.category) for each in examine(earlier).findings}
    for each in found:
        if (each.kind, each.category) not in before:
            group = each.groups[0] if each.may_be_relearnt else None
            yield Change(
                kind="check",
                message=f"In {each.category}: {each.message}",
                category=each.category,
                group=group,
                examples=each.examples,
            )
