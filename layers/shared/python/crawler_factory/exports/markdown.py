"""A Markdown file for each page or document, and its text in chunks for a language model."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote, unquote

from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import ExtractorError
from crawler_factory.core.model import Model
from crawler_factory.crawl import LISTINGS, Note, Record, level_of
from crawler_factory.exports.json_lines import as_line
from crawler_factory.exports.markdown_text import Section, sections_of
from crawler_factory.exports.sink import Sink
from crawler_factory.exports.source import ExportedPage, Source
from crawler_factory.exports.summary import Written
from crawler_factory.exports.trust import trust_of
from crawler_factory.urls import path_of

LONGEST_CHUNK = 4000
"""Characters. Only a single table or piece of code is longer."""
NOT_IN_FRONT_MATTER = {
    "objectID",
    "content",
    "part",
    "headings",
    "title_length",
    "hierarchy",
    "weight",
    "type",
    "anchor",
    "url_without_anchor",
}
_FENCE = re.compile(r"\s*(`{3,})")


class _ChunkIds(Model):
    """Those that were given out for one batch, so that a later export can say which to delete."""

    by_page: dict[str, list[str]] = {}


def write_markdown(source: Source, sink: Sink) -> Written:
    given, written, ours = _ids_given_out(source), Written(), _ChunkIds()
    for entry in source.gone():
        written.to_delete += [file_name(entry.page_url), *given.get(entry.page_url, [])]
    with sink.open("chunks.jsonl") as chunks:
        for page, note, about, sections in _converted(source):
            url = page.entry.page_url
            if not sections:
                written.without_response += 1
                continue
            with sink.open(file_name(url)) as file:
                head = "".join(f"{name}: {as_line(value).decode()}" for name, value in about.items())
                body = "\n\n".join(section.text for section in sections)
                file.write(f"---\n{head}---\n\n{body}\n".encode(errors="replace"))
            own = list(_chunks(page, note, about, sections))
            chunks.writelines(map(as_line, own))
            ours.by_page[url] = [chunk["id"] for chunk in own]
            written.to_delete += sorted(set(given.get(url, [])) - set(ours.by_page[url]))
            written.pages += 1
    if ours.by_page:
        name = f"{source.listing.number}.chunks-{digest(json.dumps(list(ours.by_page)))}"
        source.job.store.save(f"{LISTINGS}/{name}", ours)
    return written


def chunks_of(source: Source) -> Iterator[Record]:
    return (chunk for converted in _converted(source) for chunk in _chunks(*converted))


def _converted(source: Source) -> Iterator[tuple[ExportedPage, Note, Record, list[Section]]]:
    """Each page with its front matter. It has no sections if its response was not saved."""
    groups = blueprint_numbered(source.job.store, source.listing.blueprint_version).owners()
    for page, note in source.with_notes():
        seen, about, sections = page.saved(note), _front_matter(page), []
        if seen and seen.page and note.group in groups:
            try:
                sections = sections_of(seen.page, groups[note.group][1].extractor.plan, about["title"])
            except ExtractorError, RecursionError, ValueError:  # The last comes of such as colspan="²".
                # Its records are sound, and say the same without the markup.
                text = "\n\n".join(str(each.get("content") or "") for each in page.crawled.plain_records())
                sections = [Section([about["title"]], None, text.replace("<", r"\<"))]
        yield page, note, about, sections


def file_name(url: str) -> str:
    """Only letters, digits and hyphens, so that no address decides where it lands."""
    words = re.findall(r"[^\W_]+", re.sub(r"\.\w{2,4}$", "", unquote(path_of(url))).lower())
    stem = "-".join(words).encode()[-100:].decode(errors="ignore").strip("-")
    return f"{stem or 'index'}-{digest(url)[:10]}.md"


def _ids_given_out(source: Source) -> dict[str, list[str]]:
    """By page, every id that an export up to the crawl `since` has given."""
    store, ids = source.job.store, dict[str, list[str]]()
    for name in store.names(LISTINGS) if source.since else ():
        number, _, rest = name.partition(".")
        if rest.startswith("chunks-") and int(number) <= (source.since or 0):
            for url, own in store.must_load(
                f"{LISTINGS}/{name.removesuffix('.json')}", _ChunkIds
            ).by_page.items():
                ids[url] = list(dict.fromkeys(ids.get(url, []) + own))
    return ids


def _front_matter(page: ExportedPage) -> Record:
    record = page.crawled.plain_records()[0]
    hierarchy = record.get("hierarchy") if isinstance(record.get("hierarchy"), dict) else None
    title = str(record.get("title") or (hierarchy or {}).get("lvl1") or page.entry.page_url)
    own = {"url": page.entry.page_url, "title": title, "content_category": page.crawled.category}
    fields = {
        name: value
        for name, value in record.items()
        if name not in NOT_IN_FRONT_MATTER | own.keys()
        and name.isidentifier()
        and not name.endswith("_timestamp")
    }
    section = {"section": hierarchy["lvl0"]} if hierarchy and hierarchy.get("lvl0") else {}
    return own | section | fields | {"link_rank": level_of(page.entry.rank)}


def _chunks(page: ExportedPage, note: Note, about: Record, sections: list[Section]) -> Iterator[Record]:
    """An id is made from the page's address and the chunk's headings, so it outlasts changes elsewhere."""
    url, trust, uses = page.entry.page_url, trust_of(page.entry, note, about), Counter[str]()
    with_text = [section for section in sections if "\n" in section.text] or sections[:1]
    for section in with_text:
        for text in pieces_of(section.text):
            uses[place := "\n".join(section.trail[1:])] += 1
            yield {
                "id": f"{digest(url)}-{digest(f'{place} {uses[place]}')[:10]}",
                "url": f"{url}#{quote(section.anchor, safe='%:/')}" if section.anchor else url,
                "anchor": section.anchor,
                "file": file_name(url),
                "category": page.crawled.category,
                "headings": section.trail,
                "text": text,
                "hash": digest(text),
                "lang": about.get("lang"),
                "trust": trust,
            }


def pieces_of(text: str) -> Iterator[str]:
    """Cut between blocks, but never inside fenced code."""
    piece, fence = "", ""
    for block in re.split(r"(?<=\n\n)", text):
        parts = [block]
        if not fence and len(block) > LONGEST_CHUNK and not block.startswith(("|", "`")):
            parts = re.findall(
                rf"(?s).{{1,{LONGEST_CHUNK // 2}}}(?:\n|[.。] ?|$)|.{{{LONGEST_CHUNK // 2}}}", block
            )
        for part in parts:
            if not fence and len(piece) + len(part) > LONGEST_CHUNK and "\n" in piece.strip():
                yield piece.strip()
                piece = ""
            piece += part
        for mark in filter(None, map(_FENCE.match, block.splitlines())):
            fence = "" if mark[1] == fence else fence or mark[1]
    if piece.strip():
        yield piece.strip()
