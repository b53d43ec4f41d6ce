"""`review`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crawler_factory.blueprint import Blueprint
from crawler_factory.cli.files import note_written, write_files
from crawler_factory.cli.opening import open_job, sync_mirror
from crawler_factory.cli.results import print_blueprint
from crawler_factory.cli.text import print_json, printable, say
from crawler_factory.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.review.apply import apply
from crawler_factory.review.edits import EDIT, Edit, Replace
from crawler_factory.state.blueprints import latest_blueprint
from crawler_factory.state.versions import versions
from crawler_factory.wording import counted


@dataclass
class Review:
    session: str
    made_on: int | None
    as_json: bool

    def show(self) -> None:
        job = open_job(self.session)
        name = job.session.id
        next_steps = {f"review {name} --help": "change it", f"build {name}": "create the crawlers"}
        print_blueprint(job, next_steps, as_json=self.as_json)

    def edit(self, kind: str, **fields: Any) -> None:
        try:
            edit = EDIT.validate_python({"kind": kind, **fields})
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(f"The {first['loc'][-1]} will not do: {first['msg']}.") from None
        with open_job(self.session) as job:
            self._apply(job, edit, self.made_on)

    def extractor(self, category: str, group: str | None, file: Path | None, *, restore: bool) -> None:
        if not (file or restore):
            blueprint = latest_blueprint(open_job(self.session).store)
            return print(blueprint.category(category).group(group).extractor.source.strip())
        try:
            source = file.read_text("utf-8-sig") if file else None
        except (OSError, UnicodeError) as error:
            raise UsageError(f"Cannot read {file} as UTF-8 text: {error}.") from None
        self.edit("extractor", category=category, group=group, source=source)

    def history(self) -> None:
        history = list(versions(open_job(self.session).store).all())
        if self.as_json:
            return print_json(
                [each.model_dump(mode="json", exclude={"blob", "url_count", "repairs"}) for each in history]
            )
        for each in history:
            print(f"{each.version:>4}  {each.at.astimezone():%Y-%m-%d %H:%M}  {printable(each.change)}")

    def export(self, folder: Path) -> None:
        from crawler_factory.review.files import as_files

        job = open_job(self.session)
        write_files(job, folder, as_files(latest_blueprint(job.store)), in_place_of="extractors/*.js")

    def import_files(self, folder: Path) -> None:
        from crawler_factory.review.files import as_files, read_files

        imported = read_files(folder)
        with open_job(self.session) as job:
            made_on = self.made_on or (imported.version if imported.session == job.session.id else None)
            blueprint = self._apply(job, Replace(blueprint=imported), made_on)
        if imported.session == blueprint.session:  # So that the files name the version that they now are.
            note_written(job, files := as_files(blueprint))
            for name, text in files.items():
                (folder / name).write_bytes(text.encode())

    def _apply(self, job: Job, edit: Edit | Replace, made_on: int | None) -> Blueprint:
        before = {name: group.trial for name, (_, group) in latest_blueprint(job.store).owners().items()}
        blueprint, change = apply(job, edit, made_on)
        say(f"Version {blueprint.version}: {change}.")
        for category in blueprint.categories:
            was_tested = edit.kind == "test" and blueprint.category(edit.category) is category
            for group in category.groups:
                for page in group.trial.pages if was_tested or group.trial != before.get(group.id) else ():
                    say(f"  {page.url}: {page.problem or counted(page.record_count, 'record')}")
            lacks = (
                category.lacks(may_go_untested=job.session.transport == "none") if category.selected else []
            )
            say(*(f"{category.name} is not ready: {lack}." for lack in lacks))
        if self.as_json:
            print_blueprint(job, {}, as_json=True)
        sync_mirror(job)
        return blueprint
