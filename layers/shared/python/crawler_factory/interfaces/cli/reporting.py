"""`report`."""

from pathlib import Path

from crawler_factory.interfaces.cli.files import write_files
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json
from crawler_factory.services import BUILT_IN, Checklists, manifest_of, page_of


def report(session: str, *, as_json: bool, out: Path | None, checklists: Path | None) -> None:
    wanted = Checklists.read(checklists or BUILT_IN)
    with open_job(session) as job:
        manifest = manifest_of(job, wanted)
    if as_json and not out:
        return print_json(manifest.model_dump(mode="json"))
    file = out or Path(f"report-{manifest.session}.html")
    text = manifest.model_dump_json(indent=2) + "\n" if as_json else page_of(manifest)
    write_files(job, file.parent, {file.name: text})
