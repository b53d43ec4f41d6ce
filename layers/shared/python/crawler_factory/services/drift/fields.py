"""Runs the blueprint's extractors on fresh pages, to find the fields that have stopped filling."""

from collections.abc import Iterable, Iterator, Sequence

from crawler_factory.blueprint import Blueprint, Category, Group, Router
from crawler_factory.check import examine, extracted, sampled_pages
from crawler_factory.content import Page
from crawler_factory.discovery import Outage
from crawler_factory.extract import has_only_its_body, try_extractor
from crawler_factory.job import Job
from crawler_factory.services.drift.record import Change
from crawler_factory.services.drift.sections import Tally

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
        earlier = [seen.page for page in pages if (seen := baseline.pages.saved(page.url)) and seen.page]
        if len(earlier) > 1:
            pages = [page for page in pages if any(page.url == old.url for old in earlier)]
        was = try_extractor(group.extractor, earlier) if earlier else group.trial
        rates = {field.name: field.fill_rate for field in was.fields}
        for field in try_extractor(group.extractor, pages).fields:
            before = rates.get(field.name, 0)
            if before >= USUALLY_FILLED and field.fill_rate <= before * STOPPED_SHARE:
                yield Change(
                    kind="field",
                    message=f"In {category.name}, {field.name} fills on {field.fill_rate:.0%} of pages, "
                    f"down from {before:.0%}.",
                    category=category.name,
                    group=group.id,
                    field=field.name,
                    before=before,
                    after=field.fill_rate,
                    examples=[page.url for page in pages[:3]],
                )
        yield from _lost_root(category, group, earlier, pages)


def _lost_root(category: Category, group: Group, earlier: list[Page], pages: list[Page]) -> Iterator[Change]:
    """The text still fills then, but with the menus in it."""
    if group.extractor.is_edited or category.has_documents:
        return
    roots = group.extractor.plan.all_roots

    def sizes(some: Iterable[Page]) -> dict[str, int]:
        return {
            each.url: len(each.text) for each in extracted(group.extractor, category, group.id, list(some))
        }

    if not (now := sizes(page for page in pages if has_only_its_body(page, roots))):
        return
    before = sizes(page for page in earlier if not has_only_its_body(page, roots))
    lost = [url for url, size in now.items() if size > before.get(url, size)]
    if len(lost) > STOPPED_SHARE * len(pages):
        message = f"In {category.name}, the element that held the text is gone, so records take in the menus."
        yield Change(kind="check", message=message, category=category.name, group=group.id, examples=lost[:3])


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
