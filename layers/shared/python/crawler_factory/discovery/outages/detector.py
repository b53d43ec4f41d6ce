"""Tells an outage or a wall from the site: many addresses give nearly one page, end at one, or fail."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.discovery.outages.fingerprints import Fingerprint, Text
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.urls import archive_of, is_language, is_version, without_index_file

MANY = 4
"""Addresses. Fewer will do if they fail, or are known to have differed before."""
MANY_FAILURES = 3
MANY_THAT_DIFFERED = 2
MOST_OF_A_SECTION = 0.5
MOST_OF_A_LINKED_SECTION = 0.75
MOST_OF_THE_SITE = 0.8
NEARLY_ALL = 0.9
MOST_OWN_PAIRS = 12
MOST_OWN_NUMBERS = 10
LEAST_WORDS_IN_A_WALL = 12
UNLIKE = 1000
WHOLE_SITE = "/"

Alike = Callable[[Fingerprint, Fingerprint], bool]


class Outage(Model):
    example: Fingerprint
    urls: list[str]
    """Those that were seen to be affected."""
    folders: list[str]
    """The paths under which others may be."""

    def covers(self, url: str) -> bool:
        return url in self.urls or not set(self.folders).isdisjoint(_folders_of(url))

    def shows_in(self, fingerprint: Fingerprint) -> bool:
        return is_same_page(self.example, fingerprint)

    def as_gap(self) -> Gap:
        landing = (self.example.landing or "").partition("?")[0]
        if self.example.fails:
            case = "failing"
        elif landing:
            case = "one_landing"
        else:
            case = "one_page"
        return Gap(
            kind="outage", case=case, about=landing, url=self.urls[0], count=len(self.urls), incomplete=True
        )


@dataclass
class Detector:
    homes: set[str]
    is_listed: Callable[[str], bool]
    """Whether a sitemap lists an address."""
    before: Mapping[str, Fingerprint] = field(default_factory=dict)
    """How some of the addresses looked when the site was sound."""

    def outages(self, fingerprints: Sequence[Fingerprint], *, only_linked: bool = False) -> list[Outage]:
        """With `only_linked` a section may be walled, as a shop's account pages are, and still be sound."""
        fingerprints = list({fingerprint.url: fingerprint for fingerprint in fingerprints}.values())
        sections = _sections_of(fingerprints)
        outages: list[Outage] = []
        affected: set[str] = set()

        def add(same: list[Fingerprint], folders: list[str]) -> None:
            urls = [fingerprint.url for fingerprint in same]
            if folders and not affected.issuperset(urls):
                outages.append(Outage(example=same[0], urls=urls, folders=folders))
                affected.update(urls)

        for same in _clusters(fingerprints, is_same_page):
            if _lead_on(same):
                continue
            if self._are_retired(same):
                add(same, self._whole_site(same, fingerprints, NEARLY_ALL))
            elif same[0].fails:
                add(same, _mostly(same, sections, MANY_FAILURES))
            elif only_linked or same[0].is_stub or same[0].is_item:
                add(same, self._whole_site(same, fingerprints, MOST_OF_THE_SITE))
            elif all(UNLISTED in fingerprint.parts for fingerprint in same):
                add(
                    same,
                    self._whole_site(same, fingerprints, MOST_OF_THE_SITE)
                    or self._top_section(same, fingerprints),
                )
            else:
                add(same, _mostly(same, sections, MANY))
        for same in _clusters(fingerprints, _is_same_but_for_title):
            if not (_lead_on(same) or self._are_retired(same)):
                add(same, self._whole_site(same, fingerprints, MOST_OF_THE_SITE))
        known = [fingerprint for fingerprint in fingerprints if fingerprint.url in self.before]
        for same in _clusters(known, _says_the_same):
            if self._differed(same) and not self._are_retired(same):
                add(same, _mostly(same, _sections_of(known), MANY_THAT_DIFFERED, address=str))
        return outages

    def _whole_site(
        self, same: list[Fingerprint], fingerprints: list[Fingerprint], share: float
    ) -> list[str]:
        inner = {
            _address_of(fingerprint.url) for fingerprint in fingerprints if not self._is_home(fingerprint.url)
        }
        affected = inner & {_address_of(fingerprint.url) for fingerprint in same}
        return [WHOLE_SITE] if len(affected) >= max(MANY, share * len(inner)) else []

    def _top_section(self, same: list[Fingerprint], fingerprints: list[Fingerprint]) -> list[str]:
        """Links lead to forms and dead ends that are alike on a sound site, so these need more evidence."""
        if same[0].is_gate:
            return []
        homes = set(map(_address_of, self.homes))
        sections = _sections_of(fingerprints)
        host = urlsplit(same[0].url).netloc
        for folder, urls in _sections_of(same).items():
            is_at_the_top = _address_of(f"//{host}{folder}").rpartition("/")[0] in homes
            affected, seen = set(map(_address_of, urls)), set(map(_address_of, sections[folder]))
            if is_at_the_top and len(affected) >= max(MANY, MOST_OF_A_LINKED_SECTION * len(seen)):
                return [folder]
        return []

    def _is_home(self, url: str) -> bool:
        return _address_of(url) in map(_address_of, self.homes)

    def _are_retired(self, same: list[Fingerprint]) -> bool:
        """A page that is no more is often sent to the home page, its section's page or a successor."""
        moved = [fingerprint for fingerprint in same if fingerprint.landing and not fingerprint.fails]
        if 2 * len(moved) < len(same):
            return False
        fingerprint = moved[0]
        landing = fingerprint.landing or ""
        if self._is_home(landing):
            return not (fingerprint.is_gate and "?" in landing)
        if fingerprint.is_gate:
            return False
        return _address_of(fingerprint.url).startswith(_address_of(landing) + "/") or self.is_listed(landing)

    def _differed(self, same: list[Fingerprint]) -> bool:
        """Whether they have lost most of what set them apart. A redesign keeps that."""
        first = same[0]
        for fingerprint in same[1:]:
            one, other = self.before[first.url], self.before[fingerprint.url]
            if not (one.text and other.text) or is_same_page(one, other):
                continue
            if is_same_page(first, fingerprint):
                return True
            now = _difference(first.text, fingerprint.text) if first.text and fingerprint.text else 0
            if _difference(one.text, other.text) > MOST_OWN_PAIRS + 3 * now:
                return True
        return False


def _clusters(fingerprints: list[Fingerprint], alike: Alike) -> Iterator[list[Fingerprint]]:
    clusters: list[list[Fingerprint]] = []
    for fingerprint in fingerprints:
        same = next((cluster for cluster in clusters if alike(cluster[0], fingerprint)), None)
        if same:
            same.append(fingerprint)
        else:
            clusters.append([fingerprint])
    return (cluster for cluster in clusters if len(cluster) > 1)


def _lead_on(same: list[Fingerprint]) -> bool:
    """Whether they were found by links, and have links of their own. A notice leads nowhere new."""
    links = {
        fingerprint.text.links
        for fingerprint in same
        if fingerprint.text and UNLISTED in fingerprint.parts and not fingerprint.landing
    }
    return 2 * len(links) > len(same)


def is_same_page(one: Fingerprint, other: Fingerprint) -> bool:
    if one.fails or other.fails:
        return one.fails and other.fails
    if _end_together(one, other):
        return True
    if not (one.text and other.text and _has_same_body(one, other)):
        return False
    return one.text.title == other.text.title or (one.is_gate and other.is_gate)


def _is_same_but_for_title(one: Fingerprint, other: Fingerprint) -> bool:
    return bool(one.text and one.text.words >= LEAST_WORDS_IN_A_WALL and _has_same_body(one, other))


def _has_same_body(one: Fingerprint, other: Fingerprint) -> bool:
    if not (one.text and other.text) or one.is_shell or other.is_shell:
        return False
    if (one.text.headings, one.text.offer) != (other.text.headings, other.text.offer):
        return False
    return _is_close(one.text, other.text)


def _says_the_same(one: Fingerprint, other: Fingerprint) -> bool:
    """Whatever their names: a notice may stand under each page's own heading."""
    if is_same_page(one, other):
        return True
    if not (one.text and other.text):
        return False
    are_two_products = one.text.offer is not None and one.text.headings != other.text.headings
    return not are_two_products and _is_close(one.text, other.text)


def _end_together(one: Fingerprint, other: Fingerprint) -> bool:
    if not (one.landing and other.landing):
        return False
    if one.text and not one.is_gate:  # The query may choose the page.
        return one.landing == other.landing
    return one.landing.partition("?")[0] == other.landing.partition("?")[0]


def _is_close(one: Text, other: Text) -> bool:
    allowed = min(MOST_OWN_PAIRS, one.words // 4)
    return abs(len(one.pairs) - len(other.pairs)) <= allowed and _difference(one, other) <= allowed


def _difference(one: Text, other: Text) -> int:
    """About how many words one has of its own. A time and a request's id count for nothing."""
    if (one.is_long or other.is_long) and one.pairs != other.pairs:
        return UNLIKE
    if len(one.numbers - other.numbers) > MOST_OWN_NUMBERS:
        return UNLIKE
    return max(len(one.pairs - other.pairs), len(other.pairs - one.pairs))


def _address_of(url: str) -> str:
    """One for all of a page's translations, versions, views and numbered pages, which may well be alike."""
    parts = urlsplit(without_index_file((archive_of(url) or url).partition("?")[0]))
    steps = [step for step in parts.path.split("/") if step and not (is_language(step) or is_version(step))]
    return "/".join([parts.netloc, *steps])


def _folders_of(url: str) -> list[str]:
    steps = urlsplit(url).path.split("/")[1:]
    return [WHOLE_SITE, *("/" + "/".join(steps[:end]) for end in range(1, len(steps) + 1))]


def _sections_of(fingerprints: list[Fingerprint]) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = defaultdict(list)
    for fingerprint in fingerprints:
        for name in {*_folders_of(fingerprint.url), *fingerprint.parts} - {UNLISTED}:
            sections[name].append(fingerprint.url)
    return sections


def _mostly(
    same: list[Fingerprint],
    sections: dict[str, list[str]],
    many: int,
    address: Callable[[str], str] = _address_of,
) -> list[str]:
    """The folders of these pages, if they make up most of some section. A few among many are only dead."""
    for name, urls in _sections_of(same).items():
        affected, seen = set(map(address, urls)), set(map(address, sections[name]))
        if len(affected) >= max(many, MOST_OF_A_SECTION * len(seen)):
            return sorted({_parent_of(fingerprint.url) for fingerprint in same})
    return []


def _parent_of(url: str) -> str:
    """A section's own page stands for the section."""
    path = urlsplit(url).path.rstrip("/")
    return path.rpartition("/")[0] or path or WHOLE_SITE
