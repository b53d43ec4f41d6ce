"""What a page's place in its site adds to what the page itself shows.

Each rule multiplies the odds of one type. A page that is clearly something else outweighs any of them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crawler_factory.content import content_types
from crawler_factory.core.verdict import Layer
from crawler_factory.discovery.grouping.samples import SAME_TEMPLATE, Sample, likeness, usual_template
from crawler_factory.discovery.grouping.sampling import Sampled
from crawler_factory.discovery.grouping.sections import SAMPLES, Section
from crawler_factory.urls import ANY

MANUALS = ("docs", "reference", "support")
"""Their sections' front pages are read like any other page."""
PROSE = ("article", "marketing")
LISTED_PAGES = 3
NAMED_SHARE = 0.25
CODE_SHARE = 1 / 3


class Nudge(NamedTuple):
    content_type: str
    factor: float
    because: str = ""


def best(scores: dict[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def mean_scores(samples: list[Sample]) -> dict[str, float]:
    totals: Counter[str] = Counter()
    for sample in samples:
        totals.update(sample.scores)
    return {content_type: total / len(samples) for content_type, total in totals.items()}


def put_in_context(section: Section, clusters: list[Sampled]) -> None:
    """Revise each sample's scores. The largest cluster comes first, as the others are seen against it."""
    seen = [each for each in clusters if each.samples]
    for each in seen:
        lead = None if each is seen[0] or section.is_top else list(seen[0].samples.values())
        samples = list(each.samples.values())
        of_cluster = [*_from_names(each), *_from_code(samples), *_from_generator(samples)]
        are_posts = sum(map(_is_signed, samples)) >= max(SAMPLES, len(samples) / 2)
        for sample in samples:
            nudges = [*of_cluster, *_from_place(sample, each, section, lead)]
            if are_posts and _is_signed(sample):
                nudges.append(Nudge("article", 20, "is one of many pages that have a date and an author"))
            for nudge in nudges:
                sample.scores[nudge.content_type] = (
                    max(sample.scores[nudge.content_type], 0.002) * nudge.factor
                )
            total = sum(sample.scores.values())
            sample.scores = {content_type: score / total for content_type, score in sample.scores.items()}
            backing = (nudge.because for nudge in nudges if nudge.content_type == best(sample.scores))
            sample.context = next(backing, "")


def _is_signed(sample: Sample) -> bool:
    """Whether it is prose with a byline, and its CMS does not call it a plain page."""
    votes = {(vote.layer, vote.content_type) for vote in sample.reading.votes}
    return (
        best(sample.scores) in PROSE
        and (Layer.BYLINE, "article") in votes
        and (Layer.CMS, "marketing") not in votes
    )


def _from_place(
    sample: Sample, each: Sampled, section: Section, lead: list[Sample] | None
) -> Iterator[Nudge]:
    steps = each.cluster.steps
    has_pages_below = any(
        len(cluster.steps) > len(steps) and cluster.steps[: len(steps)] == steps
        for cluster in section.clusters
    )
    is_front_page = has_pages_below and not section.is_top
    lead_type = best(mean_scores(lead)) if lead else None
    # Open Graph is left out: many generators have it call every page an article.
    declared = {
        vote.content_type
        for vote in sample.reading.votes
        if vote.layer in (Layer.CMS, Layer.URL, Layer.JSON_LD, Layer.MICRODATA)
    }
    if (
        section.is_top
        and each.is_small
        and best(sample.scores) not in (declared if steps else declared & {*MANUALS})
    ):
        yield Nudge("marketing", 20 if not steps else 3, "stands alone at the top of the site")
    if (
        is_front_page
        and lead_type not in (None, *MANUALS, "marketing", "utility")
        and sample.links_below >= LISTED_PAGES
    ):
        yield Nudge("listing", 30, "is the front page of its section, and links to the pages in it")
    # A forum's posts are headed by links too, to those who wrote them.
    elif sample.lists_posts and steps and best(sample.scores) in (*PROSE, "person", "listing"):
        yield Nudge("listing", 300, "has nothing but posts that have pages of their own")
    elif not is_front_page:
        # A listing gets no crawler, so a mere look of one must not cost a page its place in the search.
        yield from (Nudge(kind, 0.3) for kind in ("listing", "utility") if kind not in declared)
    if (
        lead
        and lead_type in MANUALS
        and best(sample.scores) in PROSE
        and likeness(usual_template(lead), sample.template) >= SAME_TEMPLATE
    ):
        yield Nudge(lead_type, 15, f"has the template of the {lead_type} pages around it")


def _from_names(each: Sampled) -> Iterator[Nudge]:
    """One page called /anna-berg says little. A folder full of such names holds people."""
    if each.cluster.steps[-1:] != (ANY,) or len(each.paths) < 4:
        return
    names = [re.split(r"[-_]", path[-1].lower().partition(".")[0]) for path in each.paths]
    for kind in content_types().values():
        named = sum(2 <= len(words) <= 3 and words[0] in kind.signals.title_openers for words in names)
        if named >= NAMED_SHARE * len(names):
            yield Nudge(kind.name, 20, f"is among pages that are named as {kind.name} pages are")


def _from_code(samples: list[Sample]) -> Iterator[Nudge]:
    """A manual that no known generator wrote: many pages with code, and none that is marked as a post."""
    if len(samples) < SAMPLES or best(mean_scores(samples)) not in ("docs", "article"):
        return
    is_marked = any(
        vote.content_type == "article" and vote.layer not in (Layer.URL, Layer.STRUCTURE)
        for sample in samples
        for vote in sample.reading.votes
    )
    if not is_marked and sum(sample.shows_code for sample in samples) >= CODE_SHARE * len(samples):
        yield Nudge("docs", 6, "is among pages that show code, and have no date with an author")


def _from_generator(samples: list[Sample]) -> Iterator[Nudge]:
    """An API reference is mostly tables of names, which one by one look like nothing in particular."""
    is_generated = all(
        any(vote.layer == Layer.CMS and vote.content_type == "docs" for vote in sample.reading.votes)
        for sample in samples
    )
    if len(samples) >= SAMPLES and is_generated:
        yield Nudge("docs", 4, "is among pages that a documentation generator wrote")
