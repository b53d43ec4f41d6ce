"""Goes back to an earlier version of the blueprint, by making a new one like it."""

from difflib import unified_diff

from crawler_factory.blueprint import Blueprint, blueprint_numbered, latest_blueprint, save_blueprint, stale
from crawler_factory.core.errors import ConflictError
from crawler_factory.job import Job
from crawler_factory.review.parts import findings_and_decisions
from crawler_factory.review.resolving import resolve
from crawler_factory.review.site_file import SiteFile, as_toml
from crawler_factory.storage import latest_version, repairs_in_force, sources_after, version_numbered

LONGEST_DIFF = 400


def restore(job: Job, number: int, made_on: int | None) -> tuple[Blueprint, str]:
    """If the walk has been taken further since, only the decisions go back."""
    latest, earlier = latest_blueprint(job.store), blueprint_numbered(job.store, number)
    if job.store.session().stage != "done":
        raise ConflictError("The session is being discovered further. Go back when that is done.")
    if made_on not in (None, latest.version):
        raise stale(made_on or 0)
    then, now = version_numbered(job.store, number), latest_version(job.store)
    assert then and now, "both blueprints were loaded"
    is_the_same_walk = then.round == now.round
    repairs = [each for each in repairs_in_force(job.store) if each.version <= number or not is_the_same_walk]
    repairs = then.repairs if is_the_same_walk and then.repairs is not None else repairs
    with job.sibling(job.session.id) as as_before:
        as_before.session = as_before.session.model_copy(update=sources_after(repairs))
        findings, _ = findings_and_decisions(as_before, earlier if is_the_same_walk else latest)
        restored = resolve(as_before, findings, findings_and_decisions(as_before, earlier)[1], earlier)
    restored.version, change = latest.version, f"Went back to version {number}"
    save_blueprint(job.store, restored, change, repairs=repairs)
    job.session = job.store.session()
    job.audit("edited", change)
    return restored, change


def difference(old: Blueprint, new: Blueprint) -> list[str]:
    """In the decisions, the numbers of pages, and the part of each extractor that is the site's own."""
    lines = unified_diff(_described(old), _described(new), n=2, lineterm="")
    return [line for line in lines if not line.startswith(("---", "+++", "@@"))][:LONGEST_DIFF]


def _described(blueprint: Blueprint) -> list[str]:
    lines = as_toml(SiteFile.of(blueprint)).splitlines()
    for id, (category, group) in blueprint.owners().items():
        own = group.extractor.source.partition("// ---- Helpers")[0].rstrip()
        lines += [f"{id} of {category.name}: {group.url_count:,} pages", *own.splitlines()]
    return lines
