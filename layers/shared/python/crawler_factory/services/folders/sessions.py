"""Writes a session as a folder, and opens a folder as a session. The files decide; the session is a copy."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from crawler_factory.algolia import BuildSettings, build_settings_for, save_build_settings
from crawler_factory.blueprint import Blueprint, latest_blueprint, save_blueprint, save_findings
from crawler_factory.core.digest import digest
from crawler_factory.core.drafts import Drafts, changing, held
from crawler_factory.core.errors import Advice, UsageError
from crawler_factory.core.session import DONE, Session
from crawler_factory.job import Job, Ports, session_lock
from crawler_factory.review import (
    SITE_FILE,
    AlgoliaTable,
    ReadFile,
    Replace,
    SiteFile,
    as_files,
    as_toml,
    edited,
    read_files,
    read_site_file,
    with_file_edits,
)
from crawler_factory.services.folders.reading_mark import (
    digest_of,
    must_be_as_opened,
    note_read,
    note_saved,
)
from crawler_factory.services.folders.sample_pages import restore_sample_pages, sample_page_files
from crawler_factory.services.folders.snapshot import (
    FACTS,
    OF_THE_SITE,
    URLS,
    Snapshot,
    snapshot_files,
    urls_in,
)
from crawler_factory.storage import sessions_of

Files = dict[str, str | bytes]
REPLACED = ("extractors/*.js", f"{URLS}*")
"""What an export removes, if it no longer writes it."""
_OPENED = "folder-digest"


def files_of(job: Job, earlier: ReadFile | None = None) -> Files:
    """By relative path. An `earlier` site.toml keeps its comments."""
    blueprint, settings = latest_blueprint(job.store), build_settings_for(job)
    decided = SiteFile.of(blueprint, AlgoliaTable.model_validate(settings.model_dump(exclude={"format"})))
    text = (
        earlier.text
        if earlier and earlier.values == decided
        else as_toml(decided, earlier.text if earlier else "")
    )
    return {SITE_FILE: text, **as_files(blueprint), **sample_page_files(job), **snapshot_files(job)}


def write_back(job: Job, folder: Path) -> Files:
    """For a folder that has just been read, so that nothing in it is lost."""
    if not (job.opened_from and job.opened_from[0] == folder.resolve()):
        with changing(folder) as drafts:
            return _draft(job, folder, drafts)
    with session_lock(job).held():
        with changing(folder) as drafts:
            must_be_as_opened(job, folder, job.opened_from[1])
            files = _draft(job, folder, drafts)
        note_saved(job, folder)
    return files


def _draft(job: Job, folder: Path, drafts: Drafts) -> Files:
    files = files_of(job, read_site_file(folder) if (folder / SITE_FILE).exists() else None)
    read_groups = read_files(folder).owners()
    others = {path for glob in REPLACED for path in folder.glob(glob)} - {folder / name for name in files}
    drafts.remove(path for path in others if path.suffix != ".js" or path.stem in read_groups)
    # The snapshot goes last: until then, the others read as edits to the one before.
    drafts.write(dict(sorted(files.items(), key=lambda pair: pair[0] == FACTS)))
    return files


def open_folder(
    ports: Ports, tenant: str, folder: Path, *, offline: bool = False, headers: Mapping[str, str] = {}
) -> Job:
    """`headers` are the owner's credentials for the site, which no folder holds."""
    if not (folder / SITE_FILE).exists():
        advice = "Import it into a session of its site with `review SESSION import`, and export that again."
        raise UsageError(
            f"{folder} has no {SITE_FILE}.",
            Advice("", advice) if (folder / "blueprint.json").exists() else None,
        )
    with held(folder, only_to_read=True):
        files_digest, file = digest_of(folder), read_site_file(folder)
        if file.values.imported:
            raise UsageError(f"{folder} holds an imported crawler, which can only be applied or compared.")
        snapshot, urls, imported = Snapshot.read(folder), urls_in(folder), read_files(folder)
    job = _session_for(ports, tenant, folder, snapshot.session, urls, headers)
    job.is_offline = offline
    with session_lock(job).held():
        content = digest(file.text + imported.model_dump_json() + snapshot.model_dump_json())
        if not (before := job.store.session().blueprint_version):
            snapshot.restore_in(job, urls)
        if job.store.read(_OPENED) != f"{content} {job.store.session().blueprint_version}".encode():
            restore_sample_pages(job, folder)
            _take_blueprint(job, snapshot, imported, file)
            job.store.write(_OPENED, f"{content} {job.session.blueprint_version}".encode())
        job.session = job.store.session()
        job.opened_from = folder.resolve(), job.session.blueprint_version
        note_read(job, files_digest, made_a_version=job.session.blueprint_version != before)
    save_build_settings(job, BuildSettings(**dict(file.values.algolia)))
    return job


def with_edits_in(job: Job, blueprint: Blueprint, folder: Path) -> Blueprint:
    """With what a person has changed in the folder's site.toml. An export of format 1 has none."""
    if not (folder / SITE_FILE).exists():
        return blueprint
    file = read_site_file(folder)
    blueprint = with_file_edits(job, blueprint, SiteFile.of(Snapshot.read(folder).blueprint), file)
    save_build_settings(job, BuildSettings(**dict(file.values.algolia)))
    return blueprint


def _session_for(
    ports: Ports, tenant: str, folder: Path, kept: Session, urls: bytes, headers: Mapping[str, str]
) -> Job:
    """One for each folder and walk. Only typing a private address makes it trusted: no file can."""
    id = "f" + digest(f"{folder.resolve()} {kept.url} {hashlib.sha256(urls).hexdigest()}")[:9]
    rows = sessions_of(ports.table, tenant)
    while (was := rows.get(id)) and was.deleted:
        id = "f" + digest(id)[:9]
    trusted = next(
        (each.trusted_origin for each in rows.all() if each.url == kept.url and each.trusted_origin), None
    )
    fresh = Session(
        id=id, url=kept.url, created_at=datetime.now(UTC), options=kept.options, stage=DONE, from_folder=True
    )
    rows.add(
        {
            id: fresh.model_copy(
                update={name: getattr(kept, name) for name in kept.model_fields_set & OF_THE_SITE}
            )
        }
    )
    job = Job(ports, tenant, id)
    job.update(trusted_origin=trusted)
    if job.session.has_credentials:
        job.keep_credentials(headers)
    return job


def _take_blueprint(job: Job, snapshot: Snapshot, imported: Blueprint, file: ReadFile) -> None:
    exported, job.session = snapshot.blueprint, job.store.session()
    is_edited = _as_compared(imported) != _as_compared(exported)
    for each in (exported, imported, snapshot.findings.blueprint):
        each.session = job.session.id
    exported.findings, exported.version = (
        save_findings(job.store, snapshot.findings),
        job.session.blueprint_version,
    )
    blueprint = edited(job, exported, Replace(blueprint=imported))[0] if is_edited else exported
    blueprint = with_file_edits(job, blueprint, SiteFile.of(exported), file)
    snapshot.facts.save(job.store)
    if not blueprint.version or _as_compared(blueprint) != _as_compared(latest_blueprint(job.store)):
        save_blueprint(job.store, blueprint, f"Read from {file.path.parent.name or 'its folder'}")
    job.session = job.store.session()


def _as_compared(blueprint: Blueprint) -> object:
    return blueprint.model_dump(exclude={"decisions", "findings", "version", "session"})
