"""Turns what a crawl left out into rules for Algolia's crawler, which cannot compare one page with another.

They are rules and not lists of addresses, so that a page comes back as soon as it is translated or written.
"""

from collections import Counter, defaultdict

from crawler_factory.core.digest import digest
from crawler_factory.core.gap import Gap
from crawler_factory.crawl.notes import Note
from crawler_factory.crawl.saved import Record
from crawler_factory.extract import COMPARED_CHARACTERS, Skips, as_plain_text
from crawler_factory.urls import language_root, origin_of

LEAST_COPIES = 3
COPIES_AN_EXCEPTION = 20
MOST_EXCEPTIONS = 200
MOST_NOTICES = 5


def note_what_tells(note: Note, records: list[Record], skipped: Gap | None) -> None:
    """`records` are what the extractor gave, even if the page is then `skipped`."""
    if not records:
        return
    plain = as_plain_text(next((each for each in records if each.get("content")), records[0]))
    hierarchy = plain.get("hierarchy")
    title = str(plain.get("title") or (isinstance(hierarchy, dict) and hierarchy.get("lvl1")) or "")
    opening = str(plain.get("content") or "").partition("\n")[0][:COMPARED_CHARACTERS]
    case = skipped.case if skipped else None
    note.title = digest(title)
    note.notice = (title, opening) if case == "soft" else None
    if not skipped or case == "untranslated":
        note.language = str(plain.get("lang") or "").lower().partition("-")[0]


class SkipTally:
    def __init__(self) -> None:
        self._copies: Counter[tuple[str, str]] = Counter()
        self._own: dict[tuple[str, str], list[str]] = defaultdict(list)
        """Both are by language folder and declared language."""
        self._notices: Counter[tuple[str, str]] = Counter()
        self._titles: set[str] = set()

    def add(self, note: Note) -> None:
        if note.notice:
            self._notices[note.notice] += 1
        elif note.count:
            self._titles.add(note.title)
        if note.language and (root := language_root(note.page_url)):
            key = root.removeprefix(origin_of(root)) + "/", note.language
            if not note.count:
                self._copies[key] += 1
            elif len(self._own[key]) <= MOST_EXCEPTIONS:
                self._own[key].append(note.page_url.removeprefix(origin_of(root)))

    def skips(self) -> Skips | None:
        # Some sites answer for a missing page with a real one, such as their home page.
        notices = [each for each, _ in self._notices.most_common() if digest(each[0]) not in self._titles]
        found = Skips(not_found=sorted(notices[:MOST_NOTICES]))
        for (folder, language), copies in sorted(self._copies.items()):
            own = self._own.get((folder, language), [])
            are_few = len(own) * COPIES_AN_EXCEPTION <= copies and len(found.kept + own) <= MOST_EXCEPTIONS
            if copies >= LEAST_COPIES and are_few and self._is_a_stand_in(folder, language):
                found.untranslated.append((folder, language))
                found.kept += sorted(own)
        return found if found != Skips() else None

    def _is_a_stand_in(self, folder: str, language: str) -> bool:
        """Not in /uk-en/, and not on a site that declares one language even on its translations."""
        is_the_folders_own = language in folder.lower().split("/")[-2].replace("_", "-").split("-")
        return not is_the_folders_own and any(declared != language for _, declared in self._own)
