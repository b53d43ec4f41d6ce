"""Gives a group the extractor that was learnt for its category's content type."""

from crawler_factory.blueprint import Blueprint, Findings, Group, Relearnt, Router
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.job import Job
lazy from crawler_factory.discovery import learn_and_try, site_chrome
lazy from crawler_factory.extract import KnownText


def use_extractor_for(
    job: Job, findings: Findings, blueprint: Blueprint, group: Group, content_type: str, before: Group | None
) -> None:
    """One that has not been learnt yet is learnt now, and added to `findings`."""
    known = findings.relearnt.get(group.id, {})
    if content_type not in known:
        if group.extractor.content_type == content_type:
            return
        # After a repair, the samples of the discovery may be gone.
        samples = next((each.samples for each in reversed(known.values())), group.samples)
        known[content_type] = _learn(job, _own(blueprint, group, samples), content_type, before)
        findings.relearnt[group.id] = known
    relearnt = known[content_type].model_copy(deep=True)
    group.extractor, group.trial, group.held_out = relearnt.extractor, relearnt.trial, relearnt.held_out
    group.samples = _own(blueprint, group, relearnt.samples)


def _own(blueprint: Blueprint, group: Group, samples: list[str]) -> list[str]:
    """Less those that a split has given to another group."""
    if samples == group.samples:
        return samples
    router = Router(blueprint.routes)
    return [url for url in samples if router.group_among(url, [group.id])] or group.samples


def _learn(job: Job, samples: list[str], content_type: str, before: Group | None) -> Relearnt:

    if job.is_offline:
        advice = "Run `crawler-factory review FOLDER export FOLDER` once, which learns it and saves it there."
        raise CrawlerFactoryError(
            f"An extractor for the type {content_type} must be learnt from the site.", Advice("", advice)
        )
    pages = [page for url in samples if (page := job.pages.visit(url).page)]
    like = before.extractor if before and before.extractor.content_type == content_type else None
    extractor, trial, held_out = learn_and_try(pages, content_type, like, known=KnownText(site_chrome(job)))
    return Relearnt(extractor=extractor, samples=samples, trial=trial, held_out=held_out)
