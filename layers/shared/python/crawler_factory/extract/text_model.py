"""How likely each paragraph is to be content: boosted trees, made by benchmarks/train_text_model.py."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from crawler_factory.content import TextStyle
from crawler_factory.extract.features import paragraph_features
from crawler_factory.extract.visible_tree import VisibleTree

MODEL = Path(__file__).with_name("text_model.json")

Tree = Any
"""A leaf's value, or [feature's name, threshold, tree if at most that, tree if over it]."""

REPEATED_LIKELIHOOD = 0.05
# The odds that plain text is content are multiplied by this when no other page of the template has it.
# Articles are the exception: their captions, bylines and teasers vary from page to page too.
UNIQUE_ODDS = 2.0


def content_likelihoods(visible_trees: Sequence[VisibleTree], style: TextStyle) -> list[list[float]]:
    """For each page, for each paragraph."""
    return compare_across(
        visible_trees, [judge_alone(visible_tree, style) for visible_tree in visible_trees], style
    )


def compare_across(
    visible_trees: Sequence[VisibleTree], alone: Sequence[list[float]], style: TextStyle
) -> list[list[float]]:
    """What repeats across pages is chrome, and what varies is content."""
    pages_with = Counter(
        text for visible_tree in visible_trees for text in {p.text for p in visible_tree.paragraphs}
    )
    odds = 1.0 if style == "article" else UNIQUE_ODDS
    return [
        _compared(*pair, pages_with, len(visible_trees), odds)
        for pair in zip(visible_trees, alone, strict=True)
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
    if not shared or shared > 0.8 * content:  # Alone of its template, or the twin of another sample.
        return alone
    compared = []
    for paragraph, likelihood in pairs:
        if pages_with[paragraph.text] > max(1, page_count / 2):
            likelihood = min(likelihood, REPEATED_LIKELIHOOD)
        elif pages_with[paragraph.text] == 1 and paragraph.link_words < paragraph.words / 2:
            likelihood = unique_odds * likelihood / (1 + (unique_odds - 1) * likelihood)
        compared.append(likelihood)
    return compared


@cache
def _trees() -> list[Tree]:
    trees: list[Tree] = json.loads(MODEL.read_text("utf-8"))["trees"]
    return trees
