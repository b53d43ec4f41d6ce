"""Takes a blueprint apart into the findings and the decisions that it was made from."""

from crawler_factory.blueprint import Blueprint, Decisions, Findings
from crawler_factory.job import Job
lazy from crawler_factory.review.format_1 import taken_apart


def findings_and_decisions(job: Job, blueprint: Blueprint) -> tuple[Findings, Decisions]:
    """Both are the caller's own, to change."""
    if blueprint.findings is None:
        return taken_apart(job, blueprint)
    return job.store.must_load(blueprint.findings, Findings), blueprint.decisions.model_copy(deep=True)
