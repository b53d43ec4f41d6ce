"""Runs the checks over some pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from crawler_factory.blueprint import latest_blueprint
from crawler_factory.check.markup import markup_findings, misfits
from crawler_factory.check.pages import Examined, sampled_pages
from crawler_factory.check.sample import Markup, Read, Sampler, read_pages
from crawler_factory.check.tally import Tally
from crawler_factory.core.deadline import Deadline
from crawler_factory.crawl import CheckFinding, CheckReport, save_check
from crawler_factory.job import Job


@dataclass
class Examination:
    pages: int
    findings: list[CheckFinding]
    sample: list[Read]


def examine(
    pages: Iterable[Examined], known: dict[str, Markup] | None = None, *, judges_types: bool = False
) -> Examination:
    tallies: dict[str, Tally] = {}
    sampler = Sampler()
    for page in pages:
        if page.category.key not in tallies:
            tallies[page.category.key] = Tally(page.category)
        tallies[page.category.key].add(page)
        sampler.add(page)
    sample, by_category = read_pages(sampler.pages(), {} if known is None else known), defaultdict(list)
    for each in sample:
        by_category[each.page.category.key].append(each)
    findings = [finding for tally in tallies.values() for finding in tally.findings()]
    for own in by_category.values():
        findings += markup_findings(own[0].page.category, own)
        findings += misfits(own[0].page.category, own) if judges_types else []
    findings.sort(key=lambda finding: (not finding.serious, -finding.count))
    return Examination(sum(tally.count for tally in tallies.values()), findings, sample)


def check_samples(job: Job, _deadline: Deadline) -> bool:
    """The stage that follows learning. It reads only the pages that the discovery has saved."""
    if not job.session.earlier:  # A re-discovery's own blueprint is only compared with.
        blueprint = latest_blueprint(job.store)
        found = examine(sampled_pages(job, blueprint))
        report = CheckReport(
            session=job.session.id,
            blueprint_version=blueprint.version,
            crawl=None,
            pages=found.pages,
            findings=found.findings,
        )
        save_check(job.store, report)
    return True
