"""What a site repeats around its pages, and what it calls them. This comes before judging any page."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from crawler_factory.content import Page, base_of, run_hash, text_nodes, text_of
from crawler_factory.core.model import Model
from crawler_factory.urls import normalise, without_index_file

WIDESPREAD = 0.45
COMMON = 0.3
"""Enough for a text that the home page has too."""
LEAST_PAGES = 3
PAGES_OF_A_TEMPLATE = 6
"""A post's own text may be on fewer: on the lists that quote it."""
MOST_OF_A_CLUSTER = 0.6
LONG_TEXT = 80
LONGEST_LABEL = 60
LINKS_IN_A_LIST = 3
MOST_LINKS = 1500
MOST_LINKS_INTO_A_CLUSTER = 12
MOST_LISTS = 4
_TITLE_PARTS = re.compile(r" [-–—|·•»:]+ |[|｜]")


class Link(NamedTuple):
    target: str
    label: str
    label_hash: int
    under: str
    """The heading before it."""


class Watched(NamedTuple):
    """The links that are worth keeping."""

    addresses: Container[str]
    """The samples and their folders."""
    cluster_of: Mapping[str, int]
    """Every known page of the clusters in folders, so that a list counts whichever pages were drawn."""


class PageSummary(Model):
    """What one sampled page adds to the profile."""

    address: str
    cluster: int
    language: str
    is_home: bool
    heading: str
    titles: frozenset[int]
    runs: frozenset[int]
    sidebar_runs: frozenset[int]
    """Links, long texts and login boxes. If a cluster repeats these they are its sidebar."""
    links: list[Link]
    """Only those to other samples and their folders."""
    links_into: dict[int, list[Link]] = {}
    """By cluster, the first few links to any of its pages."""

    @classmethod
    def of(cls, page: Page, cluster: int, watched: Watched, *, is_home: bool) -> PageSummary:
        tree = page.parse()
        tree.strip_tags(["script", "style", "svg", "template"])
        base, address = base_of(page), without_index_file(page.url)
        links: dict[tuple[str, str], Link] = {}
        links_into: dict[int, dict[str, Link]] = defaultdict(dict)
        under = ""
        for node in tree.css("a[href], h1, h2, h3")[:MOST_LINKS]:
            if node.tag != "a":
                if not node.css_first("a[href]"):  # A heading that is a link is an item, not a list's name.
                    under = text_of(node)[:LONGEST_LABEL]
                continue
            target = without_index_file(normalise(node.attrs.get("href") or "", base) or "")
            into = watched.cluster_of.get(target, cluster)
            is_an_item = into != cluster and len(links_into[into]) < MOST_LINKS_INTO_A_CLUSTER
            if (is_an_item or target in watched.addresses) and target != address and (label := text_of(node)):
                first_run = next(text_nodes(node), (node, label))[1]
                link = Link(target, label[:LONGEST_LABEL], run_hash(first_run), under)
                if is_an_item:
                    links_into[into].setdefault(target, link)
                if target in watched.addresses:
                    links.setdefault((target, label), link)
        headings = [text_of(node) for node in tree.css("h1")[-1:] + tree.css("title")[:1]]
        texts = list(text_nodes(tree.body)) if tree.body else []
        boxes = tree.css("a[href], form:has(input[type=password])")[:MOST_LINKS]
        beside = [text for _, text in texts if len(text) > LONG_TEXT]
        beside += [text for box in boxes for _, text in text_nodes(box)]
        return cls(
            address=address,
            cluster=cluster,
            language=language_of(page),
            is_home=is_home,
            heading=next(filter(None, headings), "")[:LONGEST_LABEL],
            runs=frozenset(run_hash(text) for _, text in texts),
            titles=frozenset(map(run_hash, title_candidates(page))),
            sidebar_runs=frozenset(map(run_hash, beside)),
            links=list(links.values()),
            links_into={into: list(found.values()) for into, found in links_into.items()},
        )


class Mentions(Model):
    """How the other pages speak of one address."""

    menu_label: str = ""
    heading: str = ""
    """Its own, if it was read."""
    lists: list[str] = []
    """The addresses of pages that list it among others of its cluster."""
    list_headings: list[str] = []
    linked_from: int = 0
    """How many pages link to it outside their menus."""


class SiteProfile(Model):
    chrome: dict[str, frozenset[int]] = {}
    """By language, the texts of the menus, footers and sidebars."""
    repeated: frozenset[int] = frozenset()
    """Every text that several pages have: that, and their templates' labels."""
    sidebars: dict[int, frozenset[int]] = {}
    """By cluster, the links and long texts that most of its pages have."""
    shared_titles: frozenset[int] = frozenset()
    """Headings that name the site or a section, since several pages have them."""
    mentions: dict[str, Mentions] = {}
    cluster_mentions: dict[int, Mentions] = {}
    """The lists that hold some of a cluster's pages. They speak for the others, too."""

    @classmethod
    def of(cls, pages: Sequence[PageSummary]) -> SiteProfile:
        by_language = defaultdict(list)
        for page in pages:
            by_language[page.language].append(page)
        # One page may be sampled at two addresses, and that does not make its text a template's.
        counts = Counter(run for runs in {page.runs for page in pages} for run in runs)
        profile = cls(
            chrome={language: _chrome_of(same) for language, same in by_language.items()},
            repeated=frozenset(run for run, count in counts.items() if count >= PAGES_OF_A_TEMPLATE),
        )
        titles = Counter(title for page in pages for title in page.titles)
        profile.shared_titles = frozenset(title for title, count in titles.items() if count >= LEAST_PAGES)
        profile.sidebars = _sidebars_of(pages)
        profile.mentions = _mentions(pages, profile.chrome)
        profile.cluster_mentions = _cluster_mentions(pages, profile.chrome)
        return profile

    def chrome_of(self, page: Page) -> frozenset[int]:
        return self.chrome.get(language_of(page), frozenset())

    def own_title(self, page: Page) -> str | None:
        """None if it has none that is its alone, as the pages of a long list have not."""
        return next(
            (text for text in title_candidates(page) if run_hash(text) not in self.shared_titles), None
        )

    def about(self, url: str) -> Mentions:
        return self.mentions.get(without_index_file(url)) or Mentions()

    def lists_with(self, url: str, cluster: int) -> Mentions:
        own = self.about(url)
        return own if own.lists else self.cluster_mentions.get(cluster, own)


def language_of(page: Page) -> str:
    return ((page.tree.root and page.tree.root.attrs.get("lang")) or "").lower()[:12]


def title_candidates(page: Page) -> list[str]:
    headings = [text_of(node) for node in page.tree.css("h1")[:3]]
    in_the_tab = _TITLE_PARTS.split(text_of(page.tree.css_first("title")))
    return [text.strip()[:200] for text in [*headings, *in_the_tab] if text.strip()]


def _sidebars_of(pages: Sequence[PageSummary]) -> dict[int, frozenset[int]]:
    by_cluster = defaultdict(set)
    for page in pages:
        by_cluster[page.cluster].add(page.sidebar_runs)
    sidebars = {}
    for cluster, same in by_cluster.items():
        counts = Counter(run for runs in same for run in runs)
        least = max(LEAST_PAGES, MOST_OF_A_CLUSTER * len(same))
        sidebars[cluster] = frozenset(run for run, count in counts.items() if count >= least)
    return sidebars


def _chrome_of(pages: list[PageSummary]) -> frozenset[int]:
    """Each cluster has about one say, so that the commonest template's labels are not taken for chrome."""
    sizes = Counter(page.cluster for page in pages)
    if len(pages) < LEAST_PAGES or len(sizes) < 2:
        return frozenset()
    weights: dict[int, float] = defaultdict(float)
    pages_with: Counter[int] = Counter()
    first_cluster: dict[int, int] = {}
    in_several_clusters: set[int] = set()
    total = 0.0
    for page in pages:
        weight = sizes[page.cluster] ** -0.75
        total += weight
        pages_with.update(page.runs)
        for run in page.runs:
            weights[run] += weight
            if first_cluster.setdefault(run, page.cluster) != page.cluster:
                in_several_clusters.add(run)
    # Of the pages too, since a new post is quoted on the home page and on several lists.
    least = max(LEAST_PAGES, len(pages) / 5)
    on_the_home_page = {run for page in pages if page.is_home for run in page.runs}
    return frozenset(
        run
        for run, weight in weights.items()
        if run in in_several_clusters
        and pages_with[run] >= least
        and weight >= total * (COMMON if run in on_the_home_page else WIDESPREAD)
    )


def _mentions(pages: Sequence[PageSummary], chrome: dict[str, frozenset[int]]) -> dict[str, Mentions]:
    mentions: dict[str, Mentions] = defaultdict(Mentions)
    cluster_of = {page.address: page.cluster for page in pages}
    menu_labels: dict[str, Counter[str]] = defaultdict(Counter)
    for page in _front_pages_first(pages):
        mentions[page.address].heading = page.heading
        in_content = {}
        for link in page.links:
            if link.label_hash in chrome[page.language]:
                menu_labels[link.target][link.label] += 1
            else:
                in_content[link.target] = link
        listed = Counter(cluster_of.get(target) for target in in_content)
        for target, link in in_content.items():
            about = mentions[target]
            about.linked_from += 1
            if listed[cluster_of.get(target)] >= LINKS_IN_A_LIST and len(about.lists) < MOST_LISTS:
                about.lists.append(page.address)
                about.list_headings.append(link.under)
    for target, labels in menu_labels.items():
        label, count = labels.most_common(1)[0]
        if count >= LEAST_PAGES:  # Fewer may be a "next" link, or the switch to a translation.
            mentions[target].menu_label = label
    return dict(mentions)


def _cluster_mentions(pages: Sequence[PageSummary], chrome: dict[str, frozenset[int]]) -> dict[int, Mentions]:
    mentions: dict[int, Mentions] = defaultdict(Mentions)
    for page in _front_pages_first(pages):
        for cluster, links in page.links_into.items():
            items = [link for link in links if link.label_hash not in chrome[page.language]]
            if len(items) >= LINKS_IN_A_LIST and len(mentions[cluster].lists) < MOST_LISTS:
                mentions[cluster].lists.append(page.address)
                mentions[cluster].list_headings.append(items[0].under)
    return dict(mentions)


def _front_pages_first(pages: Sequence[PageSummary]) -> list[PageSummary]:
    """A section's front page names it better than its tags and later pages do, and has a shorter address."""
    return sorted(pages, key=lambda page: (page.is_home, len(page.address)))
