"""Everything that the layers find on one page."""

from collections import Counter
from dataclasses import dataclass

from crawler_factory.classify import markup_clues as markup
from crawler_factory.classify.clues import ARTICLE, LISTING, UTILITY, Clue, Kind, SignalsByType
from crawler_factory.classify.content_clues import byline_clues, content_clues, shows_date
from crawler_factory.classify.features import Features, bag, structure_features
from crawler_factory.classify.url_clues import Address, sitemap_clues, url_clues
from crawler_factory.content import Content, Page, bounded, page_types, words_in
from crawler_factory.core.verdict import Layer

# Where a name fits several types, the narrower claim is the better guess.
_NARROWEST_FIRST = (
    "utility listing recipe job event product forum legal person support reference docs article marketing"
)


@dataclass(frozen=True)
class Evidence:
    content_types: list[str]
    address: Address
    clues: list[Clue]
    features: Features


def gather(page: Page, sitemap: str | None = None, content: Content | None = None) -> Evidence:
    page = bounded(page)
    signals, address, content = _signals(), Address.of(page.url), content or Content.of(page)
    json_ld, microdata = markup.json_ld_types(page.tree), markup.microdata_types(page.tree)
    og_type = markup.open_graph_type(page.tree)
    clues = [
        *markup.cms_clues(page, signals),
        *sitemap_clues(sitemap or "", signals),
        *url_clues(address, signals),
        *markup.schema_clues(json_ld, Kind.JSON_LD, Kind.JSON_LD_HINT, signals),
        *markup.open_graph_clues(og_type, signals),
        *markup.schema_clues(microdata, Kind.MICRODATA, Kind.MICRODATA_HINT, signals),
        *byline_clues(page.tree, content),
        *markup.stub_clues(page.tree, len(content.words)),
        *content_clues(content, signals),
    ]
    clues = _without_overruled(clues)
    features = (
        structure_features(address, content)
        | bag("schema", [*map(str.lower, json_ld + microdata), f"og-{og_type}"])
        | bag("body", words_in(" ".join(markup.body_classes(page))))
        | _clue_features(clues, address, content)
        | {"bias:": 1.0}
    )
    return Evidence(list(signals), address, clues, features)


def _clue_features(clues: list[Clue], address: Address, content: Content) -> Features:
    """The clues, and those combinations that a linear model could not weigh by itself."""
    counts = Counter(f"{clue.kind}={clue.content_type}" for clue in clues)
    names = [f"clue:{name}" + "+" * extra for name, count in counts.items() for extra in range(count)]
    # Many generators call every page an article, so such a claim means less on a page with no date.
    dating = "dated" if shows_date(content) else "undated"
    names += [f"clue:{clue.kind}={ARTICLE},{dating}" for clue in clues if clue.content_type == ARTICLE]
    if not any(clue.kind.layer == Layer.URL and clue.kind is not Kind.PAGE_SITEMAP for clue in clues):
        slug = "headline" if address.is_headline else "name"
        names.append(f"unfiled:{dating},{slug},depth={min(address.depth, 3)}")
    return dict.fromkeys(names, 1.0)


def _without_overruled(clues: list[Clue]) -> list[Clue]:
    """Once the CMS marks a page as an archive or a utility, its section and its site say nothing more."""
    marked = {clue.content_type for clue in clues if clue.kind in (Kind.BODY_CLASS, Kind.CMS_TYPE)}
    if not marked & {LISTING, UTILITY}:
        return clues
    broad, spared = (Kind.GENERATOR, Kind.URL_SECTION), marked | {LISTING, UTILITY}
    return [clue for clue in clues if clue.kind not in broad or clue.content_type in spared]


def _signals() -> SignalsByType:
    """A user's types come first, as they were added to tell apart what the built-in ones do not."""
    known, built_in = page_types(), _NARROWEST_FIRST.split()
    return {
        name: known[name].signals for name in [*(name for name in known if name not in built_in), *built_in]
    }
