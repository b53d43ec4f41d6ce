"""Train the model that tells content from chrome, and print its figures out of fold by site.

    python benchmarks/train_text_model.py FOLDER...

Each folder holds `<id>.html` files and a `labels.jsonl` with id, url, group (the site), page_type and body.
Needs lightgbm and numpy, which the product does not.
"""

import argparse
import json
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import lightgbm
import numpy as np

from crawler_factory.content.page import Page
from crawler_factory.content.types.records import TextStyle
from crawler_factory.extract.features import paragraph_features
from crawler_factory.extract.selectors import select
from crawler_factory.extract.text_model import MODEL, Tree, compare_across
from crawler_factory.extract.text_plan import Sample, plan_text
from crawler_factory.extract.visible_tree import Paragraph, VisibleTree

FEATURE_NAMES = list(paragraph_features(VisibleTree(Page("https://example.com/", "<p>Any")), "article")[0])
CREDIT = (
    "Trained on WCXB (Murrough Foley, CC-BY-4.0) and the Fundus evaluation set "
    "(Max Dallabetta, Conrad Dobberstein, Adrian Breiding and Alan Akbik, MIT)."
)
STYLE_OF_LABEL: dict[str, TextStyle] = {
    "article": "article",
    "documentation": "docs",
    "forum": "forum",
    "product": "product",
    "listing": "listing",
    "collection": "listing",
    "service": "landing",
}
REPEATS_DROPPED_FROM = 40  # As in `pageRecords`, in extract/js/records.js.
MIN_PAGES_OF_A_SITE = 5
FOLDS = 4
TREES = 200
PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "num_leaves": 32,
    "max_depth": 8,
    "min_data_in_leaf": 150,
    "feature_fraction": 0.25,
    "extra_trees": True,
    "max_bin": 63,
    "lambda_l2": 20,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}


@dataclass
class Example:
    folder: Path
    label: dict[str, Any]
    features: Any
    targets: Any
    weights: Any

    @property
    def fold(self) -> int:
        return zlib.crc32(self.label["group"].encode()) % FOLDS


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def shape_of(folder: Path, label: dict[str, Any]) -> VisibleTree:
    return VisibleTree(Page(label["url"], (folder / f"{label['id']}.html").read_bytes()))


def example_of(folder: Path, label: dict[str, Any]) -> Example:
    """A paragraph's target is the share of its word triples that the labelled text has."""
    visible_tree = shape_of(folder, label)
    body = words(label["body"])
    triples = set(zip(body, body[1:], body[2:], strict=False))
    lines = {tuple(words(line)) for line in label["body"].splitlines()}
    targets, sizes = [], []
    for paragraph in visible_tree.paragraphs:
        own = words(paragraph.text)
        found = [triple in triples for triple in zip(own, own[1:], own[2:], strict=False)]
        targets.append(sum(found) / len(found) if found else float(bool(own) and tuple(own) in lines))
        sizes.append(min(paragraph.words, 80))
    # A short paragraph such as "Yes" is content only next to content; the same word may be in a menu.
    for at, size in enumerate(sizes):
        if size < 5 and not any(targets[max(at - 2, 0) : at] + targets[at + 1 : at + 3]):
            targets[at] = 0
    named = paragraph_features(visible_tree, STYLE_OF_LABEL[label["page_type"]])
    rows = np.array([[row[name] for name in FEATURE_NAMES] for row in named], dtype=np.float32)
    return Example(folder, label, rows, np.array(targets), np.array(sizes) * 100 / (len(body) + 300))


def train(examples: list[Example]) -> lightgbm.Booster:
    data = lightgbm.Dataset(
        np.vstack([example.features for example in examples]),
        np.concatenate([example.targets for example in examples]),
        weight=np.concatenate([example.weights for example in examples]),
    )
    return lightgbm.train(PARAMETERS, data, TREES)


def word_f1_of_plan(example: Example, likelihoods: list[float]) -> float:
    """The score of the text that the chosen selectors keep."""
    style = STYLE_OF_LABEL[example.label["page_type"]]
    sample = Sample(shape_of(example.folder, example.label), likelihoods, style)
    roots, drop, _ = plan_text([sample], style)
    return word_f1(sample, roots, drop, example.label)


def word_f1(sample: Sample, roots: list[str], drop: list[str], label: dict[str, Any]) -> float:
    visible_tree = sample.visible_tree
    dropped = {node.mem_id for selector in drop for node in select(visible_tree.page, selector)}
    kept: set[int] = set()
    for root in sample.outermost(next(root for root in roots if root in sample.matches)):
        kept.update(range(root.first_run, root.end_run))
        for element in visible_tree.elements[root.index + 1 : root.end]:
            if element.node.mem_id in dropped:
                kept.difference_update(range(element.first_run, element.end_run))
    texts: dict[Paragraph, list[str]] = defaultdict(list)
    for at in sorted(kept):
        texts[visible_tree.runs[at].paragraph].append(visible_tree.runs[at].text)
    lines = [" ".join(runs) for runs in texts.values()]
    if label["page_type"] != "documentation":
        long_lines = {line for line in lines if len(line) >= REPEATS_DROPPED_FROM}
        lines = [*long_lines, *(line for line in lines if line not in long_lines)]
    ours, theirs = Counter(words(" ".join(lines))), Counter(words(label["body"]))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total()) if theirs else float(not ours)


def word_f1_on_unseen_pages(site: list[tuple[Example, list[float]]]) -> list[float]:
    """For each page of a site, the score of a plan learnt from its other pages."""
    visible_trees = [shape_of(example.folder, example.label) for example, _ in site]
    scores = []
    for at, (example, likelihoods) in enumerate(site):
        style = STYLE_OF_LABEL[example.label["page_type"]]
        others = visible_trees[:at] + visible_trees[at + 1 :]
        compared = compare_across(others, [alone for _, alone in site[:at] + site[at + 1 :]], style)
        samples = [Sample(*pair, style) for pair in zip(others, compared, strict=True)]
        scores.append(
            word_f1(Sample(visible_trees[at], likelihoods), *plan_text(samples, style)[:2], example.label)
        )
    return scores


def compact(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    threshold = float(f"{node['threshold']:.4g}")
    return [
        FEATURE_NAMES[node["split_feature"]],
        threshold,
        compact(node["left_child"]),
        compact(node["right_child"]),
    ]


def save(model: lightgbm.Booster) -> None:
    trees = [compact(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]]
    rows = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees)
    MODEL.write_text(f'{{"credit": {json.dumps(CREDIT)}, "trees": [\n{rows}\n]}}\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    labelled = [
        example_of(folder, json.loads(line))
        for folder in parser.parse_args().folders
        for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()
    ]
    examples = [example for example in labelled if len(example.targets)]
    scores = defaultdict(list)
    for example in labelled:
        if not len(example.targets):
            scores[example.folder.name].append(float(not example.label["body"]))
    for fold in range(FOLDS):
        model = train([example for example in examples if example.fold != fold])
        sites = defaultdict(list)
        for example in (example for example in examples if example.fold == fold):
            likelihoods = list(model.predict(example.features, num_threads=1))
            sites[example.folder.name, example.label["group"], example.label["page_type"]].append(
                (example, likelihoods)
            )
            score = word_f1_of_plan(example, likelihoods)
            scores[example.folder.name].append(score)
            scores[f"{example.folder.name} {example.label['page_type']}"].append(score)
        for (name, *_), site in sites.items():
            if len(site) >= MIN_PAGES_OF_A_SITE:
                scores[f"{name} unseen"] += word_f1_on_unseen_pages(site)
    for name, values in sorted(scores.items()):
        print(f"{name:24} pages={len(values):4} word F1={mean(values):.3f}")
    save(train(examples))


if __name__ == "__main__":
    main()
