"""`apply`, `import` and `compare`."""

from pathlib import Path

from crawler_factory.algolia import APP_ID_PLACEHOLDER, BuildOptions
from crawler_factory.core.drafts import changing
from crawler_factory.core.errors import UsageError
from crawler_factory.core.settings import Settings
from crawler_factory.importing import CrawlerComparison, Imported, files_of_crawler
from crawler_factory.interfaces.cli.building import create_crawlers, in_words, must_be_agreed, write_configs
from crawler_factory.interfaces.cli.opening import open_job, open_ports
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.review import read_site_file
from crawler_factory.runtime.local.ports import TENANT
from crawler_factory.services import imports
lazy from crawler_factory.interfaces.cli.crawling import crawl_if_needed


def apply(folder: Path, options: BuildOptions, *, dry_run: bool, yes: bool, as_json: bool) -> None:
    if imported := imports.imported_in(folder):
        options.plan = read_site_file(folder).values.algolia.plan
        return _apply_imported(imported, options, dry_run=dry_run, yes=yes, as_json=as_json)
    job = open_job(str(folder), offline=True)
    if dry_run:
        write_configs(job, options, None, as_json=as_json)
    else:
        create_crawlers(job, options, yes=yes, as_json=as_json)


def _apply_imported(
    imported: Imported, options: BuildOptions, *, dry_run: bool, yes: bool, as_json: bool
) -> None:
    say(*(f"Warning: {note}" for note in imported.not_carried))
    wanted = imported.wanted_in(APP_ID_PLACEHOLDER)
    if dry_run:
        say(f"The crawler {wanted.name} writes to {', '.join(wanted.indices)}.")
        return print_json([{"name": wanted.name, "config": wanted.config}]) if as_json else None
    must_be_agreed(
        agreed := imports.apply_imported(open_ports(), TENANT, imported, options, writes=False), yes=yes
    )
    done = imports.apply_imported(open_ports(), TENANT, imported, options, writes=True)
    say(
        *(in_words(finding) for finding in done.findings if finding not in agreed.findings),
        "No crawl has started.",
    )
    if as_json:
        print_json(
            done.model_dump(mode="json", exclude={"steps"})
            | {"crawlers": [each.model_dump() for each in done.steps]}
        )


def import_crawler(source: str, folder: Path, *, as_json: bool) -> None:
    imported = imports.crawler_named(open_ports(), TENANT, source)
    files = {name: text.encode(errors="replace") for name, text in files_of_crawler(imported).items()}
    paths = [folder / name for name in files]
    with changing(folder) as drafts:
        if taken := [path for path in paths if path.exists() and path.read_bytes() != files[path.name]]:
            raise UsageError(f"{taken[0]} exists. Move it, or choose another folder.")
        drafts.write(files)
    if as_json:
        print_json(
            {"name": imported.name, "files": list(map(str, paths)), "not_carried": imported.not_carried}
        )
    else:
        print(*paths, sep="\n")
    say(
        *(f"Not carried over: {note}" for note in imported.not_carried),
        (
            f"No API key was copied. To take the live crawler over: crawler-factory "
            f"apply {folder} --adopt {imported.name}"
        ),
    )


def compare(session: str, source: str, *, as_json: bool, rate: float | None) -> None:

    rival = imports.crawler_named(open_ports(), TENANT, source)
    with open_job(session, rate) as job:
        imports.must_be_for_the_site(job, rival)
        crawl_if_needed(job)
        say(f"Running {rival.name} on the site, as Algolia would.")
        comparison = imports.compare_with(job, rival, Settings.from_environment().cache)
    if as_json:
        return print_json(comparison.model_dump(mode="json"))
    print(*map(printable, _table(comparison)), sep="\n")
    say(*comparison.notes)


def _table(comparison: CrawlerComparison) -> list[str]:
    theirs, ours = sides = comparison.theirs, comparison.ours
    rows = {
        "": [comparison.crawler[:20], "ours"],
        "Pages with records": [f"{side.pages:,}" for side in sides],
        "Pages that only it has": [f"{side.only_here:,}" for side in sides],
        "Records": [f"{side.records:,}" for side in sides],
        "Repeated text": [f"{side.junk:.0%}" for side in sides],
        f"Right first, of {ours.search.queries} queries": [f"{side.search.first or 0:.0%}" for side in sides],
        **{
            f"Pages with {name}"[:30]: [f"{side.fields.get(name, 0):.0%}" for side in sides]
            for name in sorted(theirs.fields | ours.fields)
        },
    }
    only = [
        f"Only {name} has {url}"
        for name, side in zip((comparison.crawler, "ours"), sides, strict=True)
        for url in side.examples[:5]
    ]
    return [*(f"{label:32}{left:>20}{right:>10}" for label, (left, right) in rows.items()), "", *only]
