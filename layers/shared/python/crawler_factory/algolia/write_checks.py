"""The checks that hold for any write to Algolia, whether by a build or by a push."""

from collections import Counter
from collections.abc import Iterator

from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.blueprint import Blueprint, Category
from crawler_factory.crawl import last_check
from crawler_factory.job import Job


def check_any_write(job: Job, blueprint: Blueprint) -> Iterator[BuildFinding]:
    selected = [category for category in blueprint.categories if category.selected]
    if not selected:
        yield BuildFinding(level="blocker", kind="nothing_selected", message="No category is selected.")
    for category in selected:
        for lack in category.lacks(may_go_untested=job.session.transport == "none"):
            message = f"Not ready: {lack}."
            yield BuildFinding(level="blocker", kind="unready", category=category.name, message=message)
        yield from _check_trials(blueprint, category)
    if outage := next((gap for gap in blueprint.gaps if gap.kind == "outage"), None):
        message = f"{outage.reason} Once it is back, resume the discovery."
        yield BuildFinding(level="warning", kind="outage", message=message, url=outage.url)
    yield from _check_records(job, blueprint)


def _check_trials(blueprint: Blueprint, category: Category) -> Iterator[BuildFinding]:
    def warning(kind: str, message: str, url: str | None = None) -> BuildFinding:
        return BuildFinding(level="warning", kind=kind, message=message, url=url, category=category.name)

    for group in category.groups:
        for field in group.trial.fields:
            if group.trial.pages and not field.fill_rate and field.name in group.added_fields:
                yield warning("empty_field", f"The selector for {field.name} matched nothing in the test.")
        openings = Counter(str(page.record.get("content"))[:100] for page in group.trial.pages if page.record)
        if openings.total() >= 3 and len(openings) == 1:
            message = "The pages' text all starts alike. If that is a menu, add it to the extractor's `drop`."
            yield warning("navigation", message, group.trial.pages[0].url)
    if blueprint.site_type.name == "Docusaurus" and category.layout == "docsearch":
        records = [page.record for group in category.groups for page in group.trial.pages if page.record]
        if missing := [
            name for name in ("docusaurus_tag", "language") if not all(name in each for each in records)
        ]:
            yield warning(
                "facets",
                f"Records lack {missing[0]}, so Docusaurus's search box will find nothing. "
                "Turn on its Algolia theme, then discover again.",
            )


def _check_records(job: Job, blueprint: Blueprint) -> Iterator[BuildFinding]:
    report = last_check(job.store)
    if not report or not report.crawl:
        message = (
            "No crawl has been checked in this session, so its records "
            "were seen only on a few sample pages. Check them first."
        )
        yield BuildFinding(level="warning", kind="unchecked", message=message)
    elif report.blueprint_version != blueprint.version:
        yield BuildFinding(
            level="warning",
            kind="unchecked",
            message="The blueprint has changed since its records were checked.",
        )
    selected = {category.name for category in blueprint.categories if category.selected}
    for each in report.serious if report else ():
        if each.category in selected:
            yield BuildFinding(
                level="warning",
                kind=each.kind,
                category=each.category,
                message=f"{each.message} {each.fix}",
                url=each.examples[0],
            )
