"""The first step: an item's match in the inventory, whose text is searched in bulk."""

import re
from urllib.parse import quote, unquote

from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.discovery import Inventory
from crawler_factory.job import Job
from crawler_factory.services.report.checklists import Checklists, Item
from crawler_factory.urls import LANGUAGE_FOLDER, documents_in, is_language

_PAGE_ENDING = r"(?:-20\d\d)?(?:/|(?:/index)?\.(?:html?|php|aspx?))?"


class _Matches(Model):
    pages: dict[str, list[str]] = {}
    """By slug."""
    documents: list[str] = []


class Listed:
    def __init__(self, job: Job, checklists: Checklists) -> None:
        self._scope = job.scope
        slugs = sorted({slug for item in checklists.concepts + checklists.documents for slug in _slugs(item)})
        # Kept, so that only the first report has to read the whole inventory.
        name = f"{job.results}/listed-{digest(f'{job.session.inventory_from} {slugs}')}"
        if not (matches := job.store.load(name, _Matches)):
            job.store.save(name, matches := _search(job, slugs))
        self._pages, self.documents = matches.pages, matches.documents
        self._file_names = "\n".join(_hyphenated("/".join(self.folders_of(url))) for url in self.documents)

    def page(self, item: Item) -> str | None:
        urls = (url for slug in _slugs(item) for url in self._pages.get(slug, ()))
        return min(urls, key=lambda url: (len(url), url), default=None)

    def document(self, item: Item) -> str | None:
        for slug in _slugs(item):
            spelling = re.escape(slug).replace(r"\-", "-?")
            for found in re.finditer(f"{spelling}s?(?![a-z])", self._file_names):
                if not self._file_names[found.start() - 1 : found.start()].isalpha():
                    return self.documents[self._file_names.count("\n", 0, found.start())]
        return self.page(item)

    def folders_of(self, url: str) -> list[str]:
        """The names in its path, below the scope's root and any language."""
        area = self._scope.area_of(url)
        names = url.partition("?")[0].removeprefix(area.root if area else "").strip("/").split("/")
        return names[1:] if len(names) > 1 and is_language(names[0]) else names


def _slugs(item: Item) -> list[str]:
    return [_hyphenated(quote(slug, safe="%")) for slug in item.slugs]


def _hyphenated(text: str) -> str:
    return text.lower().replace("%20", "-").replace("_", "-").replace("+", "-")


def _search(job: Job, slugs: list[str]) -> _Matches:
    """A page counts only at the top, or under other items: /tags/strategy is not the company's strategy."""
    roots = "|".join(re.escape(area.root) for area in job.session.scope)
    slug = "|".join(re.escape(each).replace(r"\-", "(?:[-_+]|%20)") for each in slugs) or "(?!)"
    # The look ahead passes over most URLs at little cost: those with a number that is no year.
    slugs_have_digits = re.search(r"\d", unquote("".join(slugs)))
    plain = "" if slugs_have_digits else r"(?=(?:[^\d\n%]++|%[\dA-F]{2}|20\d\d)*+\n)"
    named = re.compile(
        rf"\n((?:{roots})/{LANGUAGE_FOLDER}{plain}(?i:(?:(?:{slug})/)*({slug}){_PAGE_ENDING}))(?=\n)"
    )
    matches = _Matches()
    for _, data in Inventory.of(job).texts():
        text = "\n" + data.decode()
        matches.documents += documents_in(text)
        for url, name in named.findall(text):
            matches.pages.setdefault(_hyphenated(name), []).append(url)
    return matches
