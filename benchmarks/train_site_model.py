"""Train the site model, and print how it does on sites that it was not trained on.

python -m benchmarks.train_site_model DATA WORK [--write] [--errors] [--leave-out NAME...] [--folds FOLDER]

The sites are served on loopback, and what is sampled from them is kept in the folder WORK.
"""

import argparse
import json
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from scipy import optimize, sparse, special

from benchmarks.sampled_sites import SampledSite, sampled_site
from crawler_factory.blueprint import Router
from crawler_factory.classify import PageInSite
from crawler_factory.classify.site_model import MODEL_FILE, NOT_ITEMS, ROLES, SiteModel, Weights, peers_of
from crawler_factory.content.types.registry import page_types
from crawler_factory.core.verdict import GREEN_FROM
from crawler_factory.discovery.grouping.drafting import draft
from crawler_factory.discovery.grouping.judging import judge_clusters

FOLDS = 8
TYPES = list(page_types())
GREEN_PRECISION = 0.985
# What a source is expected to be worth before any training, in log-odds. Few sites have jobs or recipes.
PRIORS = {
    "page_model": 0.4,
    "page_model_role": 0.6,
    "generated_index": 10.0,
    "clue_generator": 5.0,
    "plain_byline": 2.5,
    "plain_body_class": 2.0,
    "clue_json_ld": 4.0,
    "clue_microdata": 3.0,
    "code": 1.5,
    **dict.fromkeys(["clue_stub", "clue_cms_type", "clue_body_class"], 6.0),
    **dict.fromkeys(["list_share", "only_a_list", "later_page"], 3.0),
    **dict.fromkeys(["amounts", "password", "page_model_is_sure"], 2.0),
    **dict.fromkeys(
        [
            "nearest_folder",
            "list_name",
            "sitemap_name",
            "own_name",
            "many_times",
            "repeated_blocks",
        ],
        1.5,
    ),
    **dict.fromkeys(["breadcrumb", "folder_label", "current_menu_item", "round_time", "time_range"], 1.0),
    **dict.fromkeys(["future_date", "price_and_button", "portrait", "only_a_form"], 1.0),
}
ITEM_PRIORS = {"template_size": 1.5}
"""Many pages of one template are seldom plain pages."""
BIAS_PRIORS = {"legal": -1.5, "utility": -1.0}
"""Such pages say what they are, so prose that says nothing is not one."""
LIST_FEATURES = {
    "list_share",
    "list_items",
    "linked_headings",
    "excerpts",
    "articles",
    "links_into_one_folder",
    "links_below",
    "has_no_own_text",
    "shares_its_title",
}
OTHER_PRIOR, CLUE_PRIOR = 0.7, 0.2
# How far each kind of weight may move from its prior: the deviation of a Gaussian.
SOURCE_SPREAD, SOURCE_BY_TYPE_SPREAD = 0.4, 0.2
FEATURE_SPREAD, FEATURE_BY_ITEM_TYPE_SPREAD = 1.5, 0.5
IS_ITEM = np.array([name not in NOT_ITEMS for name in TYPES])
IS_ROLE = np.array([name in ROLES for name in TYPES])
LEAST_SITES = 3
"""A type on fewer gets no weights of its own."""
PAGES_A_SITE = 6
"""What each site counts for, however many pages it has."""


@dataclass
class Rows:
    """One site's labelled samples. A row of a matrix is one page with one type."""

    hints: sparse.csr_array
    """A column for each source with each type: the page's own hints, then those of its peers."""
    features: np.ndarray
    labels: np.ndarray
    importance: np.ndarray


def rows_of(site: SampledSite, sources: list[str], features: list[str]) -> Rows:
    pages = [sample.in_site for sample in site.samples]
    all_peers = peers_of(pages)
    hints = np.zeros((len(pages), len(TYPES), len(sources)), np.float32)
    pooling = np.zeros((len(pages), len(pages)), np.float32)
    for row, (page, peers) in enumerate(zip(pages, all_peers, strict=True)):
        for hint in page.hints:
            hints[row, TYPES.index(hint.content_type), sources.index(hint.source)] += hint.strength
        for peer, weight in peers.weights:
            pooling[row, peer] = weight
    values = np.array([[peers.features.get(name, 0) for name in features] for peers in all_peers], np.float32)
    labels = {url: label for url, _, label in site.urls}
    known = [
        row
        for row, sample in enumerate(site.samples)
        if sample.url in labels and _is_sound(labels[sample.url], sample.in_site)
    ]
    both = np.concatenate([hints, np.tensordot(pooling, hints, 1)], axis=2)[known]
    # Pages of one cluster and type repeat each other.
    kinds = [(pages[row].cluster, labels[site.samples[row].url]) for row in known]
    sampled, sizes = Counter(kinds), Counter(label for _, _, label in site.urls)
    of_type = Counter(label for _, label in kinds)
    importance = np.array([sampled[kind] ** -0.25 for kind in kinds])
    for label in of_type:
        same = np.array([kind[1] == label for kind in kinds])
        importance[same] *= sizes[label] ** 0.5 / importance[same].sum() * (0.4 if label == "utility" else 1)
    return Rows(
        hints=sparse.csr_array(both.reshape(len(known) * len(TYPES), -1)),
        features=np.concatenate([values, pooling @ values], axis=1)[known],
        labels=np.array([TYPES.index(label) for _, label in kinds]),
        importance=importance * PAGES_A_SITE / importance.sum(),
    )


def _is_sound(label: str, page: PageInSite) -> bool:
    """A mirror's spare copies of ordinary pages are labelled as utility too, and would mislead."""
    signs = ("page_model_role", "password", "own_name", "clue_stub", "clue_body_class")
    return label != "utility" or any(
        hint.content_type == label and hint.source in signs and hint.strength > 0 for hint in page.hints
    )


def train(rows: list[Rows], sources: list[str], features: list[str]) -> SiteModel:
    hints = sparse.vstack([each.hints for each in rows]).tocoo()
    values, labels, importance = (
        np.concatenate([getattr(each, name) for each in rows])
        for name in ("features", "labels", "importance")
    )
    count, width = len(TYPES), 2 * len(sources)
    by_type = sparse.csr_array(
        (hints.data, (hints.row, hints.col * count + hints.row % count)),
        shape=(hints.shape[0], width * count),
    )
    truth, is_content = np.eye(count)[labels], ~IS_ROLE[labels, None]
    priors = np.tile([_prior(source) / 2 for source in sources], 2)
    item_priors = np.tile([ITEM_PRIORS.get(feature, 0) / 2 for feature in features], 2)
    bias_priors = np.outer(
        np.tile(np.array(features) == "bias", 2), [BIAS_PRIORS.get(name, 0) / 2 for name in TYPES]
    )
    scale = np.tile([0.3 if source in ("page_model", "page_model_role") else 1 for source in sources], 2)[
        :, None
    ]

    sites_with = Counter(label for each in rows for label in set(each.labels))
    is_common = np.array([sites_with[label] >= LEAST_SITES for label in range(count)])
    # The blocks of weights: of sources, of sources by type, of features for items, of features by type.
    spreads = [
        SOURCE_SPREAD * scale,
        SOURCE_BY_TYPE_SPREAD * scale * is_common,
        np.full((values.shape[1], 1), FEATURE_SPREAD),
        np.tile(
            np.where(IS_ITEM, FEATURE_BY_ITEM_TYPE_SPREAD, FEATURE_SPREAD) * is_common, (values.shape[1], 1)
        ),
    ]
    ends = np.cumsum([spread.size for spread in spreads])

    # What marks a list may never count against one, however the few sites at hand happen to fall.
    marks_a_list = np.outer(
        np.tile([name in LIST_FEATURES for name in features], 2), np.array(TYPES) == "listing"
    )
    lowest = np.concatenate([np.full(ends[-2], -np.inf), np.where(marks_a_list, 0, -np.inf).ravel()])

    def unpack(flat: np.ndarray) -> list[np.ndarray]:
        blocks = [
            spread * part.reshape(spread.shape)
            for spread, part in zip(spreads, np.split(flat, ends[:-1]), strict=True)
        ]
        return [
            priors[:, None] + blocks[0],
            blocks[1],
            item_priors[:, None] + blocks[2],
            bias_priors + blocks[3],
        ]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        shared, of_type, for_items, of_feature = unpack(flat)
        odds = (by_type @ (shared + of_type).ravel()).reshape(-1, count) + values @ (
            of_feature + for_items * IS_ITEM
        )
        log_roles = special.log_softmax(np.column_stack([odds[:, IS_ROLE], np.zeros(len(odds))]), axis=1)
        log_types = special.log_softmax(odds[:, ~IS_ROLE], axis=1)
        log_p, slope = np.empty_like(odds), np.empty_like(odds)
        log_p[:, IS_ROLE], log_p[:, ~IS_ROLE] = log_roles[:, :-1], log_roles[:, -1:] + log_types
        slope[:, IS_ROLE], slope[:, ~IS_ROLE] = np.exp(log_roles[:, :-1]), np.exp(log_types) * is_content
        slope = (slope - truth) * importance[:, None]
        on_hints, on_features = (by_type.T @ slope.ravel()).reshape(width, count), values.T @ slope
        slopes = [on_hints.sum(axis=1, keepdims=True), on_hints, on_features @ IS_ITEM[:, None], on_features]
        gradient = np.concatenate(
            [(spread * each).ravel() for spread, each in zip(spreads, slopes, strict=True)]
        )
        return flat @ flat / 2 - importance @ (log_p * truth).sum(axis=1), flat + gradient

    fitted = optimize.minimize(
        loss,
        np.zeros(ends[-1]),
        jac=True,
        bounds=optimize.Bounds(lowest, np.inf),
        method="L-BFGS-B",
        options={"maxiter": 80},
    )
    halves = zip(*(np.split(block, 2) for block in unpack(fitted.x)), strict=True)
    own, of_peers = (
        Weights(
            _column(sources, shared),
            _table(sources, of_type),
            _column(features, for_items),
            _table(features, of_feature),
        )
        for shared, of_type, for_items, of_feature in halves
    )
    return SiteModel(own, of_peers, sure_from=0.95)


def _column(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.ravel().round(2).tolist(), strict=True))


def _prior(source: str) -> float:
    return PRIORS.get(source, CLUE_PRIOR if source.startswith(("clue_", "plain_")) else OTHER_PRIOR)


def _table(names: list[str], weights: np.ndarray) -> dict[str, dict[str, float]]:
    rows = zip(names, weights.round(2).tolist(), strict=True)
    return {
        name: {kind: weight for kind, weight in zip(TYPES, row, strict=True) if weight} for name, row in rows
    }


Outcome = tuple[str, str, str | None, float, bool]
"""A URL, its label, the type that it was given, the confidence, and whether it gets a crawler."""


def outcomes_of(site: SampledSite, model: SiteModel) -> list[Outcome]:
    """By the routes, as `urls` would give them. Utility pages are left out."""
    drafts = draft(site.trees, judge_clusters(site.plan, site.tried, site.samples, model))
    router, verdicts = Router(drafts.routes), {group.id: group.verdict for group in drafts.groups}
    selected = {name for name, kind in page_types().items() if kind.selected}
    outcomes: list[Outcome] = []
    copies = {attempt.url for attempt in site.tried if attempt.is_copy}
    for url, family, label in site.urls:
        if label == "utility" or url in copies:
            continue
        if route := router.by_address(url, family):
            verdict = verdicts[route.group]
            is_indexed = verdict.content_type in selected or route.group in drafts.kept
            outcomes.append((url, label, verdict.content_type, verdict.confidence, is_indexed))
        else:
            outcomes.append((url, label, None, 0, False))
    return outcomes


def figures_of(outcomes: list[Outcome]) -> dict[str, float]:
    by_label = defaultdict(list)
    for _, label, given, _, _ in outcomes:
        by_label[label].append(given == label)
    green = [given == label for _, label, given, confidence, _ in outcomes if confidence >= GREEN_FROM]
    figures = {
        "typed": mean(given == label for _, label, given, _, _ in outcomes),
        "by_type": mean([mean(marks) for marks in by_label.values() if len(marks) >= 5] or [1]),
        "indexed": mean(is_indexed for _, label, _, _, is_indexed in outcomes if label != "listing"),
        "green_share": len(green) / len(outcomes),
    }
    return figures | ({"green": mean(green)} if green else {})


def mean_figures(figures: list[dict[str, float]]) -> dict[str, float]:
    names = dict.fromkeys(name for each in figures for name in each)
    return {name: mean(each[name] for each in figures if name in each) for name in names}


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:18}", *(f"{key}={value:.3f}" for key, value in figures.items()))


def save(model: SiteModel, file: Path) -> None:
    """A source or a feature a line, so that a retrained model can be read as a diff."""
    file.write_text(json.dumps(asdict(model), separators=(",", ":")).replace('},"', '},\n"') + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds sites/")
    parser.add_argument("work", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the package's site_model.json")
    parser.add_argument("--errors", action="store_true", help="list each site's commonest mistakes")
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="NAME")
    parser.add_argument(
        "--folds", type=Path, help="write there, for each site, the model that did not see it"
    )
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    files = [file for file in sorted(args.data.glob("sites/*.json")) if file.stem not in args.leave_out]
    with ProcessPoolExecutor() as pool:
        sites = list(pool.map(partial(sampled_site, work=args.work), files))
        pages = [sample.in_site for site in sites for sample in site.samples]
        sources = sorted({*PRIORS, *(hint.source for page in pages for hint in page.hints)})
        features = sorted({name for page in pages for name in page.features} | {"template_size"})
        rows = list(pool.map(partial(rows_of, sources=sources, features=features), sites))
        others = [[each for place, each in enumerate(rows) if place % FOLDS != fold] for fold in range(FOLDS)]
        *folds, model = pool.map(partial(train, sources=sources, features=features), [*others, rows])
        for sure_from in (0.86, 0.88, 0.9, 0.93, 0.96):
            unseen = [replace(folds[place % FOLDS], sure_from=sure_from) for place in range(len(sites))]
            outcomes = list(pool.map(outcomes_of, sites, unseen))
            overall = mean_figures(list(map(figures_of, outcomes)))
            show(f"sure from {sure_from}", overall)
            if overall["green"] >= GREEN_PRECISION:
                break
    for site, own, fold in zip(sites, outcomes, unseen, strict=True):
        show(site.name, figures_of(own))
        if args.errors:
            _show_errors(own)
        if args.folds:
            args.folds.mkdir(parents=True, exist_ok=True)
            save(fold, args.folds / f"{site.name}.json")
    if args.write:
        save(replace(model, sure_from=sure_from), MODEL_FILE)


def _show_errors(outcomes: list[Outcome]) -> None:
    errors = defaultdict(list)
    for url, label, given, confidence, _ in outcomes:
        if given != label:
            errors[label, given].append(f"{url.split('/', 3)[3][:50]} {confidence:.2f}")
    for (label, given), urls in sorted(errors.items(), key=lambda pair: -len(pair[1]))[:3]:
        if len(urls) >= len(outcomes) / 50:
            print(f"    {len(urls)} {label} as {given}:", "; ".join(urls[:: max(1, len(urls) // 2)][:2]))


if __name__ == "__main__":
    main()
