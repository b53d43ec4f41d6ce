"""A blueprint as people and their programs read it."""

from typing import Any

from crawler_factory.blueprint import (
    Action,
    Blueprint,
    Category,
    Choice,
    actions_of,
    globs_of,
    latest_blueprint,
)
from crawler_factory.core.coverage import Coverage
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.session import Session
from crawler_factory.core.verdict import Light, Vote
from crawler_factory.extract import FieldReport, OwnText, PageTrial, SearchSettings
from crawler_factory.job import Job


class GroupSummary(Model):
    id: str
    url_count: int
    confidence: float
    votes: list[Vote]
    sample_urls: list[str]
    extractor: str
    is_edited: bool
    fields: list[FieldReport]
    fields_off: list[str]
    text: OwnText
    tests: list[PageTrial]
    held_out: bool


class CategorySummary(Model):
    key: str
    name: str
    content_type: str
    confidence: float
    light: Light
    url_count: int
    selected: bool
    decided: bool
    lacks: list[str]
    """What keeps it from being ready to build."""
    index_name: str
    client_rendered: bool
    patterns: list[str]
    excluded: list[str]
    """What the patterns match but another category has."""
    selectors: list[str]
    votes: list[Vote]
    """Those on its largest group."""
    sample_record: dict[str, Any] | None
    search: SearchSettings
    groups: list[GroupSummary]


class Summary(Model):
    session: str
    version: int
    site: str
    site_type: str
    site_type_confidence: float
    site_type_because: str
    languages: list[str]
    path_languages: list[str]
    versions: list[str]
    choice: Choice
    left_out: list[str]
    url_count: int
    document_count: int
    paused: bool
    categories: list[CategorySummary]
    coverage: Coverage
    gaps: list[Gap]
    reservations: list[str]
    agent_slot: dict[str, str] | None


def summary_of(blueprint: Blueprint, session: Session) -> Summary:
    actions = actions_of(blueprint.routes)
    return Summary(
        **blueprint.model_dump(include=set(Summary.model_fields) - {"site_type", "categories"}),
        versions=list(blueprint.version_folders),
        site_type=blueprint.site_type.name,
        site_type_confidence=blueprint.site_type.confidence,
        site_type_because=blueprint.site_type.because,
        categories=[_category(category, actions, session) for category in blueprint.categories],
    )


def _category(category: Category, all_actions: list[Action], session: Session) -> CategorySummary:
    actions = [action for action in all_actions if any(action.group == group.id for group in category.groups)]
    patterns = [pattern for action in actions for pattern in action.patterns]
    tests = [page for group in category.groups for page in group.trial.pages]
    return CategorySummary(
        key=category.key,
        decided=category.decided,
        lacks=category.lacks(may_go_untested=session.transport == "none"),
        name=category.name,
        content_type=category.content_type,
        confidence=category.confidence,
        light=category.light,
        url_count=category.url_count,
        selected=category.selected,
        index_name=category.index_name,
        client_rendered=category.client_rendered,
        patterns=[glob for each in actions for glob in each.globs]
        if category.has_documents
        else globs_of(patterns),
        excluded=globs_of(
            pattern for action in actions for pattern in action.excluded if pattern not in patterns
        ),
        selectors=sorted({action.selector for action in actions if action.selector}),
        votes=category.groups[0].verdict.votes,
        sample_record=next((page.record for page in tests if page.record and not page.problem), None),
        search=category.search,
        groups=[
            GroupSummary(
                id=group.id,
                url_count=group.url_count,
                confidence=group.verdict.confidence,
                votes=group.verdict.votes,
                sample_urls=group.samples,
                extractor=group.extractor.source,
                is_edited=group.extractor.is_edited,
                fields_off=list(group.fields_off),
                text=group.extractor.plan.own_text,
                fields=group.trial.fields,
                tests=group.trial.pages,
                held_out=group.held_out,
            )
            for group in category.groups
        ],
    )


def latest_summary(job: Job) -> Summary:
    return summary_of(latest_blueprint(job.store), job.session)
