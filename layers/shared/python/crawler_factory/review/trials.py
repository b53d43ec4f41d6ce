"""Tests a group's extractor again, after an edit or when asked to."""

from concurrent.futures import ThreadPoolExecutor

from crawler_factory.blueprint import Blueprint, Category, Group, Router
from crawler_factory.core.errors import UsageError
from crawler_factory.extract import PageTrial, try_extractor
from crawler_factory.job import Job
from crawler_factory.urls import normalise
lazy from crawler_factory.fetching import Visit, visit

FEWEST_PAGES, MOST_PAGES = 3, 5


def try_again(job: Job, group: Group) -> None:
    """On saved pages, where there are any."""
    visits = map(job.pages.saved if job.is_offline else job.pages.visit, _test_urls(group, []))
    if (read := [each for each in visits if each and each.page]) or not job.is_offline:
        _try_on(group, read)


def try_on_live_pages(job: Job, blueprint: Blueprint, category: Category, typed_urls: list[str]) -> None:
    """On the pages given, or else on each group's own samples."""

    router = Router(blueprint.routes)
    given: dict[str, list[str]] = {group.id: [] for group in category.groups}
    for typed in typed_urls:
        url = job.scope.admit(normalise(typed, blueprint.site) or "")
        owner = router.group_among(url or "", given)
        if not (url and owner):
            raise UsageError(f"{typed[:200]} is not a page of {category.name}.")
        given[owner].append(url)
    with ThreadPoolExecutor(MOST_PAGES) as pool:
        for group in category.groups:
            if given[group.id] or not typed_urls:
                urls = _test_urls(group, given[group.id])
                _try_on(group, list(pool.map(lambda url: visit(job.fetcher, url), urls)))


def _test_urls(group: Group, given: list[str]) -> list[str]:
    """Those given, then those that it was tested on before, then others."""
    before = [page.url for page in group.trial.pages if page.url in group.samples]
    urls = list(dict.fromkeys([*given, *group.test_urls]))
    return urls[: max(FEWEST_PAGES, len(given or before))]


def _try_on(group: Group, visits: list[Visit]) -> None:
    before = {page.url for page in group.trial.pages}
    group.trial = try_extractor(group.extractor, [each.page for each in visits if each.page])
    group.trial.pages += [
        PageTrial(
            url=each.result.asked,
            record_count=0,
            problem=each.failure.problem if each.failure else "it is not HTML",
        )
        for each in visits
        if not each.page
    ]
    group.held_out &= all(page.url in before or page.url not in group.samples for page in group.trial.pages)
