"""`review`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crawler_factory.core.errors import UsageError
from crawler_factory.core.user_files import read_text
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.files import note_written, write_files
from crawler_factory.interfaces.cli.opening import is_folder, open_job, save_to_folder
from crawler_factory.interfaces.cli.results import print_blueprint
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.job import Job
from crawler_factory.review import EDIT
from crawler_factory.services import blueprints
lazy from crawler_factory.services import REPLACED, files_of, write_back


@dataclass
class Review:
    session: str
    made_on: int | None
    as_json: bool

    def show(self) -> None:
        job = open_job(self.session)
        name = self.session if job.session.from_folder else job.session.id
        next_steps = {f"review {name} --help": "change it", f"build {name}": "create the crawlers"}
        print_blueprint(job, next_steps, as_json=self.as_json)

    def edit(self, kind: str, **fields: Any) -> None:
        try:
            edit = EDIT.validate_python({"kind": kind, **fields})
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(f"The {first['loc'][-1]} will not do: {first['msg']}.") from None
        with open_job(self.session) as job:
            self._show_outcome(job, blueprints.edit(job, edit, self.made_on))

    def extractor(self, category: str, group: str | None, file: Path | None, *, restore: bool) -> None:
        if not (file or restore):
            return print(blueprints.extractor_source(open_job(self.session), category, group).strip())
        self.edit("extractor", category=category, group=group, source=read_text(file) if file else None)

    def history(self) -> None:
        history = blueprints.history(open_job(self.session))
        if self.as_json:
            return print_json(
                [each.model_dump(mode="json", exclude={"blob", "url_count", "repairs"}) for each in history]
            )
        for each in history:
            print(f"{each.version:>4}  {each.at.astimezone():%Y-%m-%d %H:%M}  {printable(each.change)}")

    def go_back(self, version: int) -> None:
        with open_job(self.session) as job:
            self._show_outcome(job, blueprints.go_back(job, version, self.made_on))

    def diff(self, version: int, since: int | None) -> None:
        print(*map(printable, blueprints.changes_in(open_job(self.session), version, since)), sep="\n")

    def export(self, folder: Path) -> None:

        with open_job(self.session) as job:
            if is_folder(self.session) and folder.resolve() == Path(self.session).resolve():
                return save_to_folder(job, self.session)
            write_files(job, folder, files_of(job), in_place_of=REPLACED)

    def import_files(self, folder: Path) -> None:

        with open_job(self.session) as job:
            outcome, is_own = blueprints.import_files(job, folder, self.made_on)
            self._show_outcome(job, outcome)
            if is_own:
                note_written(job, write_back(job, folder))

    def _show_outcome(self, job: Job, outcome: blueprints.EditOutcome) -> None:
        say(f"Version {outcome.summary.version}: {outcome.change}.")
        save_to_folder(job, self.session)
        for category in outcome.summary.categories:
            for page in outcome.tests.get(category.key, []):
                say(f"  {page.url}: {page.problem or counted(page.record_count, 'record')}")
            if category.selected:
                say(*(f"{category.name} is not ready: {lack}." for lack in category.lacks))
        if self.as_json:
            print_blueprint(job, {}, as_json=True)
