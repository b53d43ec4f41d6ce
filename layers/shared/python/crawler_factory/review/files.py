"""A blueprint as files for git: blueprint.json, and each extractor as JavaScript beside it."""

import json
from pathlib import Path

from pydantic import ValidationError

from crawler_factory.blueprint import INDEX_NAME, Blueprint
from crawler_factory.content_types import content_type_named
from crawler_factory.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.review.extractors import tidy_source, try_again

MAIN = "blueprint.json"


def as_files(blueprint: Blueprint) -> dict[str, str]:
    """By relative path. The same blueprint always gives the same text."""
    document, files = blueprint.model_dump(mode="json"), {}
    for group in (group for category in document["categories"] for group in category["groups"]):
        name = f"extractors/{group['id']}.js"
        files[name], group["extractor"]["source"] = group["extractor"]["source"].strip() + "\n", name
    return {MAIN: json.dumps(document, indent=2, ensure_ascii=False) + "\n", **files}


def read_files(folder: Path) -> Blueprint:
    path = folder / MAIN
    try:
        blueprint = Blueprint.model_validate(json.loads(path.read_bytes()))
        for _, group in blueprint.owners().values():
            path = folder / "extractors" / f"{group.id}.js"
            group.extractor.source = tidy_source(path.read_text("utf-8-sig"))
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"In {path}, {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"Cannot read {path}: {error}.") from None
    return blueprint


def replace(job: Job, blueprint: Blueprint, imported: Blueprint) -> str:
    """Takes what a person decides from the files. What the walk found stays, and tests are run anew."""
    if imported.site != blueprint.site:
        raise UsageError(f"These files are for {imported.site}, and this session is for {blueprint.site}.")
    categories, groups = (
        imported.categories,
        [group.id for each in imported.categories for group in each.groups],
    )
    for names in (
        [each.key for each in categories],
        [each.name.casefold() for each in categories],
        [each.index_name for each in categories],
        groups,
    ):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise UsageError(f"In {MAIN}, {repeated[0]!r} is used twice.")
    if lost := [route.group for route in imported.routes if route.group not in groups]:
        raise UsageError(f"In {MAIN}, a route leads to the group {lost[0]!r}, which no category has.")
    for category in categories:
        content_type_named(category.content_type)
        if not (INDEX_NAME.fullmatch(category.index_name) and category.groups):
            raise UsageError(
                f"In {MAIN}, {category.name} needs a group, and an index name of a-z, 0-9, _ and -."
            )
        for group in category.groups:
            group.samples, group.unread = (
                [url for url in urls if job.scope.admit(url) == url] for urls in (group.samples, group.unread)
            )
            try_again(job, group)
    blueprint.categories, blueprint.routes = categories, imported.routes
    blueprint.choice, blueprint.agent_slot = imported.choice, imported.agent_slot
    return f"Imported version {imported.version} of session {imported.session}"
