"""Makes one group of the site's PDFs and Office files."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from crawler_factory.blueprint import Route
from crawler_factory.content import DOCUMENT
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap
from crawler_factory.core.verdict import Layer, Verdict, Vote
from crawler_factory.discovery.grouping.groups import DraftGroup
from crawler_factory.discovery.inventory.census import shuffled
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.job import Job
from crawler_factory.urls import REST, documents_in, is_readable_document, origin_of

TRIED_ON, MOST_FETCHED = 3, 6
MOST_KEPT = 200
"""Of unread addresses, and of the texts of links, which go into the extractor."""
SURE = 0.99
_FILE_NOTE = re.compile(
    r"\s*[(（\[【][^()（\[【]*(pdf|docx?|xlsx?|pptx?|\d ?[kmкм][bб])[^)）\]】]*[)）\]】]", re.I
)
_COMMAND = re.compile(
    (
        r"^(download|télécharge[rz]|descarga[r]?|scarica|baixar?|скачать|"
        r"pobierz)( (the|our|le|la|el|il|o))?:? (?=\S)"
    ),
    re.I,
)
_SAYS_NOTHING = re.compile(
    r"(click )?here|download( \w+)?|(view |open )?(pdf|file|link)|(read )?more|https?:.*", re.I
)


class DocumentDraft(NamedTuple):
    group: DraftGroup | None
    """None if the site is seen to have no document that can be read."""
    routes: list[Route]
    link_texts: dict[str, str]
    gaps: list[Gap]


def draft_documents(job: Job, linked: Sequence[dict[str, str]], deadline: Deadline) -> DocumentDraft:
    """`linked` is what the sampled pages link to, which sitemaps seldom list. Raises OutOfTime."""
    links = {
        url: text
        for found in linked
        for given, text in found.items()
        if (url := job.scope.admit(given)) and job.fetcher.robots(origin_of(url)).allows(url)
    }
    inventory, structure = Inventory.of(job), SiteStructure.of(job)
    inventory.add(links, "documents")
    job.update(url_count=inventory.url_count)
    count, urls, families = 0, list[str](), set[str]()
    for family, text in inventory.texts() if links or structure.census.documents else ():
        if found := list(filter(is_readable_document, documents_in(text.decode()))):
            count, urls = count + len(found), shuffled(urls + found)[:MOST_KEPT]
            families.add(family)
    samples, gaps = _read_some(job, urls, deadline)
    if not samples and count <= MOST_FETCHED:
        return DocumentDraft(None, [], {}, gaps)
    vote = Vote.of(Layer.URL, DOCUMENT, SURE, "ends as a PDF or an Office file does")
    group = DraftGroup(
        id=f"{DOCUMENT}-1",
        url_count=count,
        verdict=Verdict(content_type=DOCUMENT, confidence=SURE, votes=[vote]),
        samples=samples,
        unread=[url for url in urls if url not in samples],
        families=sorted(families),
        misleading_canonicals=False,
    )
    folders = [tree.patterns(())[1].then(REST) for tree in structure.trees]
    routes = [Route(pattern=pattern, group=group.id, takes="documents") for pattern in folders]
    return DocumentDraft(group, routes, _telling_texts(links), gaps)


def _read_some(job: Job, urls: list[str], deadline: Deadline) -> tuple[list[str], list[Gap]]:
    samples, gaps, has_fetched = list[str](), list[Gap](), False
    for url in urls[:MOST_FETCHED]:
        if not (visit := job.pages.saved(url)):
            if has_fetched and deadline.passed:
                raise OutOfTime
            visit = job.pages.visit(url)
            has_fetched |= visit.result.is_final
        gaps += visit.result.gaps
        if visit.page and not visit.html:
            samples.append(url)
        if len(samples) == TRIED_ON:
            break
    return samples, gaps


def _telling_texts(links: dict[str, str]) -> dict[str, str]:
    """By path. A text that leads to several files, as "Download" does in any language, names none."""
    texts = {url: _FILE_NOTE.sub("", text).strip() for url, text in sorted(links.items())}
    uses = Counter(texts.values())
    telling = [
        url for url, text in texts.items() if text and uses[text] == 1 and not _SAYS_NOTHING.fullmatch(text)
    ]
    return {url.removeprefix(origin_of(url)): _COMMAND.sub("", texts[url]) for url in telling[:MOST_KEPT]}
