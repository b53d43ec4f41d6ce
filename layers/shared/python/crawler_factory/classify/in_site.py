"""Reads a page as part of its site: without the site's chrome, and with what the site says of it."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from crawler_factory.classify.clues import ARTICLE, LISTING, MARKETING, UTILITY, Kind
from crawler_factory.classify.evidence import Evidence, gather
from crawler_factory.classify.features import Features
from crawler_factory.classify.layers import cast_votes
from crawler_factory.classify.layout import TextShares, layout_features, scaled
from crawler_factory.classify.model import trained_model
from crawler_factory.classify.page_signs import sign_hints
from crawler_factory.classify.site_profile import SiteProfile, title_candidates
from crawler_factory.classify.site_words import Hint, word_hints
from crawler_factory.classify.voting import Reading
from crawler_factory.content import Content, Page, base_of, text_of
from crawler_factory.core.model import Model
from crawler_factory.urls import INDEX_NAME, normalise, origin_of, path_of, without_index_file

LEAST_PROBABILITY = 0.003
LINKS_IN_AN_INDEX = 20
LEAST_OWN_TEXT = 50
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{1,40}")


class PageInSite(Model):
    reading: Reading
    """What the layers make of the page alone. Their votes are the evidence that a person is shown."""
    hints: list[Hint]
    features: Features
    template: frozenset[str]
    declared: frozenset[str]
    """The types that its structured data gives it."""
    cluster: int
    section: str
    """Its top folder, or nothing for a page at the top."""
    own_text: int
    """Characters that are neither links, teasers nor on other pages."""
    list_items: int


def read_in_site(
    page: Page, profile: SiteProfile, *, sitemap: str | None, cluster: int, section: str, place: Features
) -> tuple[PageInSite, Content]:
    """`page` is `bounded`. `place` describes where its cluster is in the path tree."""
    own_title = profile.own_title(page)
    content, shares = _content_of(page, profile, cluster, has_own_title=own_title is not None)
    evidence = gather(page, sitemap, content)
    reading = cast_votes(evidence, trained_model())
    title = own_title or next(iter(title_candidates(page)), "")
    hints = [
        *_page_hints(evidence, reading),
        *_generated_index(page, content),
        *word_hints(page, title, content, profile, sitemap, cluster),
        *sign_hints(page, title, content, shares),
    ]
    features = place | layout_features(content, shares) | _link_features(page, content, profile, evidence)
    features["shares_its_title"] = float(own_title is None)
    read = PageInSite(
        reading=reading,
        hints=[hint._replace(strength=round(hint.strength, 3)) for hint in hints],
        features={name: round(value, 3) for name, value in features.items() if value} | {"bias": 1},
        template=_template_of(page, content),
        declared=frozenset(
            clue.content_type for clue in evidence.clues if clue.kind in (Kind.JSON_LD, Kind.MICRODATA)
        ),
        cluster=cluster,
        section=section,
        own_text=shares.own,
        list_items=shares.list_items,
    )
    return read, content


def _content_of(
    page: Page, profile: SiteProfile, cluster: int, *, has_own_title: bool
) -> tuple[Content, TextShares]:
    chrome, sidebar = profile.chrome_of(page), profile.sidebars.get(cluster, frozenset())
    content = Content.of(page, chrome | sidebar)
    shares = TextShares.of(content, profile.repeated, origin_of(page.url))
    if (
        shares.own < (1 if has_own_title else LEAST_OWN_TEXT) and not sidebar <= chrome
    ):  # Then what its like repeat is its content.
        content = Content.of(page, chrome)
        shares = TextShares.of(content, profile.repeated, origin_of(page.url))
    return content, shares


def _page_hints(evidence: Evidence, reading: Reading) -> Iterator[Hint]:
    for content_type, probability in reading.scores.items():
        if content_type in (LISTING, UTILITY):
            odds = (probability + LEAST_PROBABILITY) / (1 - probability + LEAST_PROBABILITY)
            yield Hint("page_model_role", content_type, math.log(odds), "")
        elif probability > LEAST_PROBABILITY:
            strength = math.log(probability / LEAST_PROBABILITY)
            yield Hint(
                "page_model",
                content_type,
                strength,
                "",
            )
        if probability > 0.5:
            yield Hint("page_model_is_sure", content_type, (2 * probability - 1) ** 2, "")
    for clue in {(clue.kind, clue.content_type): clue for clue in evidence.clues}.values():
        # A CMS files anything as a post or a page, so that says far less than its word for a recipe or a job.
        source = "plain" if clue.content_type in (ARTICLE, MARKETING) else "clue"
        yield Hint(f"{source}_{clue.kind}", clue.content_type, 1, clue.because)


def _generated_index(page: Page, content: Content) -> Iterator[Hint]:
    """A manual's index and search pages have every mark of its other pages, but no text of their own."""
    name = path_of(without_index_file(page.url) + "/").rstrip("/").rpartition("/")[2].lower()
    if not INDEX_NAME.fullmatch(name):
        return
    links, length = content.root.css("a[href]"), len(content.text)
    is_links = len(links) >= LINKS_IN_AN_INDEX and sum(len(text_of(link)) for link in links) >= length / 4
    if is_links or (length < 600 and name.startswith(("search", "genindex"))):
        yield Hint(
            "generated_index",
            UTILITY if name == "search" else LISTING,
            1,
            f"is called {name}, and has little but links",
        )


def _link_features(page: Page, content: Content, profile: SiteProfile, evidence: Evidence) -> Features:
    base, own, about = base_of(page), without_index_file(page.url), profile.about(page.url)
    targets = (normalise(link.attrs.get("href") or "", base) for link in content.root.css("a[href]")[:300])
    links = {without_index_file(target) for target in targets if target} - {own}
    internal = [link for link in links if origin_of(link) == origin_of(page.url)]
    folders = Counter(link.rpartition("/")[0] for link in internal)
    name = evidence.address.name
    return {
        "links_below": scaled(sum(1 for link in internal if link.startswith(f"{own}/")), 12),
        "links_into_one_folder": scaled(max(folders.values(), default=0), 20),
        "links_out": scaled(len(links) - len(internal), 20),
        "in_a_menu": float(bool(about.menu_label)),
        "is_listed": float(bool(about.lists)),
        "linked_from": scaled(about.linked_from, 10),
        "slug_words": scaled(name.count("-"), 7),
        "slug_is_a_number": float(name.isdigit()),
        "has_a_query": float("?" in page.url),
    }


def _template_of(page: Page, content: Content) -> frozenset[str]:
    """The tags and classes of the page's roots, and of what is left of it without the chrome."""
    names: set[str] = set()
    for node in [*page.tree.css("html, body"), *content.root.css("*")[:250]]:
        classes = [name for name in (node.attrs.get("class") or "").split() if _PLAIN_NAME.fullmatch(name)]
        names.update(f"{node.tag}.{name}" for name in classes or [""])
    return frozenset(names)
