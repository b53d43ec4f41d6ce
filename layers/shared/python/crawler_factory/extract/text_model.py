"""How likely each paragraph is to be content: boosted trees, made by benchmarks/train_text_model.py."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from crawler_factory.content import TextStyle
from crawler_factory.extract.features import paragraph_features
from crawler_factory.extract.names import any_of
from crawler_factory.extract.visible_tree import Paragraph, VisibleTree

MODEL = Path(__file__).with_name("text_model.json")

Tree = Any
"""A leaf's value, or [feature's name, threshold, tree if at most that, tree if over it]."""

REPEATED_LIKELIHOOD = 0.05
# The odds that plain text is content are multiplied by this when no other page of the template has it.
# Articles are the exception: their captions, bylines and teasers vary from page to page too.
UNIQUE_ODDS = 2.0
# With this many pages to compare, a sentence that only one has is content, whatever the model makes of it.
PAGES_TO_BE_SURE = 3
PROSE_WORDS = 12
UNIQUE_PROSE_LIKELIHOOD = 0.7
ASIDES = any_of("related", "comments", "reviews", "caption", "advert", "appeal", "overlay", "author", "menu")


def content_likelihoods(visible_trees: Sequence[VisibleTree], style: TextStyle) -> list[list[float]]:
    """For each page, for each paragraph."""
    return compare_across(
        visible_trees, [judge_alone(visible_tree, style) for visible_tree in visible_trees], style
    )


def compare_across(
    visible_trees: Sequence[VisibleTree], alone: Sequence[list[float]], style: TextStyle
) -> list[list[float]]:
    """What repeats across pages is chrome, and what varies is content."""
    # One page may be among the samples twice.
    distinct = {frozenset(each.text for each in visible_tree.paragraphs) for visible_tree in visible_trees}
    pages_with = Counter(text for texts in distinct for text in texts)
    odds = 1.0 if style == "article" else UNIQUE_ODDS
    return [
        _compared(*pair, pages_with, len(distinct), odds) for pair in zip(visible_trees, alone, strict=True)
    ]


def judge_alone(visible_tree: VisibleTree, style: TextStyle) -> list[float]:
    trees = _trees()
    likelihoods = []
    for features in paragraph_features(visible_tree, style):
        log_odds = 0.0
        for tree in trees:
            while type(tree) is list:
                tree = tree[2] if features[tree[0]] <= tree[1] else tree[3]
            log_odds += tree
        likelihoods.append(1 / (1 + math.exp(-log_odds)))
    return likelihoods


def _compared(
    visible_tree: VisibleTree,
    alone: list[float],
    pages_with: Counter[str],
    page_count: int,
    unique_odds: float,
) -> list[float]:
    pairs = list(zip(visible_tree.paragraphs, alone, strict=True))
    content = sum(paragraph.words * likelihood for paragraph, likelihood in pairs)
    shared = sum(
        paragraph.words * likelihood for paragraph, likelihood in pairs if pages_with[paragraph.text] > 1
    )
    is_a_twin = shared > 0.8 * content
    if not shared or (is_a_twin and page_count < PAGES_TO_BE_SURE):
        return alone
    compared = []
    for paragraph, likelihood in pairs:
        if pages_with[paragraph.text] > max(1, page_count / 2):
            # The dates of one course share their description, and it is where another course's will be.
            if not (is_a_twin and paragraph.words >= 2 * PROSE_WORDS):
                likelihood = min(likelihood, REPEATED_LIKELIHOOD)
        elif pages_with[paragraph.text] == 1 and paragraph.link_words < paragraph.words / 2:
            likelihood = unique_odds * likelihood / (1 + (unique_odds - 1) * likelihood)
            if (
                page_count >= PAGES_TO_BE_SURE
                and paragraph.words >= PROSE_WORDS
                and not _is_an_aside(paragraph)
            ):
                likelihood = max(likelihood, UNIQUE_PROSE_LIKELIHOOD)
        compared.append(likelihood)
    return compared


def _is_an_aside(paragraph: Paragraph) -> bool:
    """Teasers, comments and captions vary from page to page too."""
    return any(element.roles & ASIDES for element in islice(paragraph.owner.lineage(), 7))


@cache
def _trees() -> list[Tree]:
    trees: list[Tree] = json.loads(MODEL.read_text("utf-8"))["trees"]
    return trees
