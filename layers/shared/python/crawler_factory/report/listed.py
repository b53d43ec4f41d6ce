"""The first step: an item's match in the inventory, whose text is searched in bulk."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from crawler_factory.addresses.kinds import DOCUMENT_ENDINGS, is_document, without_index_file
from crawler_factory.addresses.languages import is_language
from crawler_factory.job import Job
from crawler_factory.merge.inventory import Inventory
from crawler_factory.report.checklists import Checklists, Item

_DOCUMENT_ENDING = re.compile(rf"\.(?:{DOCUMENT_ENDINGS})[\n?]")
_PAGE_ENDING = r"(?:-20\d\d)?(?:/|(?:/index)?\.(?:html?|php|aspx?))?\n"


class Listed:
    def __init__(self, job: Job, inventory: Inventory, checklists: Checklists) -> None:
        self._scope = job.scope
        self._slugs = {slug for item in checklists.concepts + checklists.documents for slug in _slugs(item)}
        named = re.compile(f"/({'|'.join(map(re.escape, sorted(self._slugs)))}){_PAGE_ENDING}")
        self._pages: dict[str, list[str]] = defaultdict(list)
        self.documents: list[str] = []
        for _, data in inventory.texts(job):
            text = data.decode()
            plain = text.lower().replace("_", "-")  # URLs are ASCII, so every place stays where it was.
            self.documents += [url for _, url in _lines(_DOCUMENT_ENDING, plain, text) if is_document(url)]
            for found, url in _lines(named, plain, text) if self._slugs else ():
                self._pages[found[1]].append(url)
        self._file_names = "\n".join(_hyphenated("/".join(self.folders_of(url))) for url in self.documents)

    def page(self, item: Item) -> str | None:
        """Only at the top, or under other items: /tags/strategy is not the company's strategy."""
        urls = (
            url
            for slug in _slugs(item)
            for url in self._pages[slug]
            if all(_hyphenated(name) in self._slugs for name in self.folders_of(without_index_file(url))[:-1])
        )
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


def _lines(pattern: re.Pattern[str], plain: str, text: str) -> Iterator[tuple[re.Match[str], str]]:
    for found in pattern.finditer(plain):
        yield found, text[text.rfind("\n", 0, found.start()) + 1 : text.index("\n", found.start())]
