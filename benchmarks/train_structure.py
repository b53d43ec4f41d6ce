"""Train the cascade's model and print how it does on sites that it was not trained on.

python -m benchmarks.train_structure DATA [--write] [--errors]
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean

import numpy as np
from scipy import optimize, sparse, special

from benchmarks.labelled_pages import Example, read_examples
from crawler_factory.classify import Reading, judge
from crawler_factory.classify.clues import Kind
from crawler_factory.classify.layers import cast_votes
from crawler_factory.classify.model import MODEL_FILE, UNMEASURED_RELIABILITY, StructureModel

FOLDS = 5
SITES_PER_WORD = 12
"""A word enters the model only if this many sites use it, which keeps out names and one site's habits."""
SITES_PER_COMMON_TYPE = 25
# How far each family of features may move from zero: the deviation of its Gaussian prior.
SPREAD = {"bias": 1.0, "clue": 0.35, "unfiled": 0.7, "count": 0.35, "share": 0.35, "text": 6.0, "class": 2.0}
OTHER_SPREAD = 1.5
CLUE_SPREAD = 0.3
TWIN_DISCOUNT = 0.3
SMALLEST_WEIGHT = 0.02
"""In deviations. Smaller weights change little and only swell the file."""
# Each page is also shown with some families of features hidden, and this weight: first as if it were in
# a language that the model does not know, then with nothing but its clues.
WORDING = {"url", "title", "heading", "opening", "text"}
LAYOUT = {"count", "share", "class", "repeated", "body", "schema"}
VIEWS = [(set(), 1.0), (WORDING, 0.3), (WORDING | LAYOUT, 0.15)]
KINDS = list(Kind)


def train(examples: list[Example]) -> StructureModel:
    reliability, importance = _reliability(examples), _importance(examples)
    importance = np.concatenate([importance * share for _, share in VIEWS])
    examples = [_without(families, example) for families, _ in VIEWS for example in examples]
    types = sorted(examples[0].evidence.content_types)
    vocabulary = _vocabulary(examples)
    spread = np.array([SPREAD.get(name.partition(":")[0], OTHER_SPREAD) for name in vocabulary])
    features = _feature_matrix(examples, vocabulary) @ sparse.diags(spread)
    clues = np.zeros((len(examples), len(types), len(KINDS)))
    for row, example in enumerate(examples):
        for clue in example.evidence.clues:
            clues[row, types.index(clue.content_type), KINDS.index(clue.kind)] += 1
    accepted = np.array([[name in example.accepted for name in types] for example in examples])
    likeliest = np.array([[name == example.accepted[0] for name in types] for example in examples])
    priors = np.array([kind.prior for kind in KINDS]) * 0.7

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return priors + CLUE_SPREAD * flat[: len(KINDS)], flat[len(KINDS) :].reshape(-1, len(types))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        clue_weights, weights = unpack(flat)
        log_p = special.log_softmax(features @ weights + clues @ clue_weights, axis=1)
        # Any meaning of a coarse label will do, with a lean to the likeliest.
        allowed = np.where(accepted, log_p - 2 * ~likeliest, -np.inf)
        slope = (np.exp(log_p) - special.softmax(allowed, axis=1)) * importance[:, None]
        gradient = np.concatenate(
            [CLUE_SPREAD * np.einsum("nt,ntk->k", slope, clues), (features.T @ slope).ravel()]
        )
        return flat @ flat / 2 - importance @ special.logsumexp(allowed, axis=1), flat + gradient

    start = np.zeros(len(KINDS) + len(vocabulary) * len(types))
    fitted = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60})
    clue_weights, weights = unpack(fitted.x)
    sites = Counter(name for name, _ in {(example.accepted[0], example.site) for example in examples})
    weights[abs(weights) < SMALLEST_WEIGHT] = 0
    rows = zip(vocabulary, (weights * spread[:, None]).round(2).tolist(), strict=True)
    return StructureModel(
        version=1,
        content_types=types,
        scarce_types=[name for name in types if sites[name] < SITES_PER_COMMON_TYPE],
        clue_weights=dict(zip(KINDS, clue_weights.round(2).tolist(), strict=True)),
        weights={feature: kept for feature, row in rows if (kept := _worth_keeping(types, row))},
        reliability=reliability,
    )


def out_of_fold(examples: list[Example]) -> list[Reading]:
    """Each page as read by a model that saw no page of its site."""
    # The whole sites are dealt first, so that they spread evenly.
    whole = {example.site for example in examples if example.source == "sites"}
    others = sorted({example.site for example in examples} - whole)
    random.Random(0).shuffle(others)
    fold_of = {site: index % FOLDS for index, site in enumerate([*sorted(whole), *others])}
    models = [
        train([example for example in examples if fold_of[example.site] != fold]) for fold in range(FOLDS)
    ]
    return [cast_votes(example.evidence, models[fold_of[example.site]]) for example in examples]


def report(examples: list[Example], readings: list[Reading]) -> None:
    rows = defaultdict(list)
    for example, reading in zip(examples, readings, strict=True):
        verdict = judge([reading])
        mark = (
            verdict.content_type in example.accepted,
            verdict.light == "green",
            max(reading.scores.values()),
        )
        rows[example.source].append(mark)
        rows[f"type {example.accepted[0]}"].append(mark)
    for name, marks in sorted(rows.items()):
        green = [right for right, is_green, _ in marks if is_green]
        print(
            f"  {name:15} pages={len(marks):<4} right={mean(mark[0] for mark in marks):.3f}"
            f" expected={mean(mark[2] for mark in marks):.3f}"
            f" green={mean(green or [float('nan')]):.3f} green_share={len(green) / len(marks):.3f}"
        )


def report_errors(examples: list[Example], readings: list[Reading]) -> None:
    for example, reading in zip(examples, readings, strict=True):
        verdict = judge([reading])
        if verdict.content_type not in example.accepted:
            print(example.accepted[0], "as", verdict.content_type, verdict.confidence, example.url)


def save(model: StructureModel, file: Path = MODEL_FILE) -> None:
    """A feature a line, so that a retrained model can be read as a diff."""
    text = json.dumps(asdict(model), separators=(",", ":"), ensure_ascii=False)
    file.write_text(text.replace('},"', '},\n"') + "\n", "utf-8")


def _without(families: set[str], example: Example) -> Example:
    features = example.evidence.features
    kept = {name: value for name, value in features.items() if name.partition(":")[0] not in families}
    return replace(example, evidence=replace(example.evidence, features=kept))


def _vocabulary(examples: list[Example]) -> dict[str, int]:
    sites = defaultdict(set)
    for example in examples:
        for feature in example.evidence.features:
            sites[feature].add(example.site)
    common = sorted(feature for feature, users in sites.items() if len(users) >= SITES_PER_WORD)
    return {feature: column for column, feature in enumerate(common)}


def _feature_matrix(examples: list[Example], vocabulary: dict[str, int]) -> sparse.csr_array:
    cells = [
        (value, row, vocabulary[feature])
        for row, example in enumerate(examples)
        for feature, value in example.evidence.features.items()
        if feature in vocabulary
    ]
    values, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((values, (rows, columns)), shape=(len(examples), len(vocabulary)))


def _importance(examples: list[Example]) -> np.ndarray:
    """Pages of one site and type repeat each other, and the commonest types should not crowd out the rest."""
    twins = Counter((example.site, example.accepted) for example in examples)
    weights = np.array([twins[example.site, example.accepted] ** -TWIN_DISCOUNT for example in examples])
    labels = np.array([example.accepted[0] for example in examples])
    for label in set(labels):
        weights[labels == label] *= (150 / weights[labels == label].sum()) ** 0.3
    return weights


def _reliability(examples: list[Example]) -> dict[str, float]:
    """The share of sites on which each clue was right, smoothed with two imaginary sites."""
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        for clue in example.evidence.clues:
            outcomes[f"{clue.kind}={clue.content_type}"][example.site].append(
                clue.content_type in example.accepted
            )
    return {
        key: round((sum(map(mean, by_site.values())) + 2 * UNMEASURED_RELIABILITY) / (len(by_site) + 2), 2)
        for key, by_site in sorted(outcomes.items())
    }


def _worth_keeping(types: list[str], weights: list[float]) -> dict[str, float]:
    return {name: weight for name, weight in zip(types, weights, strict=True) if weight}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds pages/ and sites/")
    parser.add_argument("--write", action="store_true", help="replace the package's model.json")
    parser.add_argument("--errors", action="store_true", help="list each page that is typed wrongly")
    args = parser.parse_args()
    examples = list(read_examples(args.data))
    if not examples:
        parser.error(f"{args.data} has no pages/*.tar.xz or sites/*.json")
    readings = out_of_fold(examples)
    print("Out of fold, by site:")
    report(examples, readings)
    if args.errors:
        report_errors(examples, readings)
    model = train(examples)
    print("On the training pages:")
    report(examples, [cast_votes(example.evidence, model) for example in examples])
    if args.write:
        save(model)


if __name__ == "__main__":
    main()
