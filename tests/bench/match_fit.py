"""Fits the weights of bee-match, and scores them on corpora that they were not fitted on.

    python -m tests.bench.match_fit FOLDER [--write]

FOLDER has a folder for each corpus, with left.csv and right.csv (sku, name and any of brand, mpn,
description, price) and matches.csv (left, right). It needs scipy.
"""

import argparse
import csv
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from beetools.match.item import DESCRIPTION_READ, Item
from beetools.match.names import scoring
from beetools.match.names.profile import Profile
from beetools.match.names.rarity import ShopRarities

PENALTY = 0.5
LEAST_LABELLED = 0.85
COUNTS = {"whole": 12}  # a corpus as it is counts for more than all that is cut from it
# A weight may not take the sign that one corpus's quirk suggests against sense.
AGAINST = ("missed", "differ", "sibling", "far", "rivals")
FREE = ("bias", "without_rivals", "with_code", "suffix_alone", "price_near")


@dataclass
class Trial:
    """Two catalogues cut from a corpus, with their compared pairs."""

    corpus: str
    kind: str
    shop: scoring.ShopPairs
    truth: set

    @property
    def labels(self):
        return [(pair.mine.item.sku, pair.theirs.item.sku) in self.truth for pair in self.shop.pairs]


def profiles(path):
    with path.open(encoding="utf-8") as file:
        return [
            Profile(
                Item(
                    **{field: row.get(field, "") for field in ("sku", "name", "brand", "mpn")},
                    description=row.get("description", "")[:DESCRIPTION_READ],
                    price=float(row["price"]) if row.get("price") else None,
                )
            )
            for row in csv.DictReader(file)
        ]


def trials_of(folder):
    """The corpus whole, with matches taken away, and in small pieces, as users' catalogues differ so."""
    left, right = profiles(folder / "left.csv"), profiles(folder / "right.csv")
    with (folder / "matches.csv").open() as file:
        truth = {(row["left"], row["right"]) for row in csv.DictReader(file)}
    chance = random.Random(folder.name)

    def trial(kind, mine, theirs):
        skus = [{profile.item.sku for profile in side} for side in (mine, theirs)]
        kept = {(my, their) for my, their in truth if my in skus[0] and their in skus[1]}
        rarities = ShopRarities(mine, theirs)
        shop = scoring.ShopPairs(rarities.get(""), (len(mine), len(theirs)))
        for pair in scoring.compared(mine, theirs, rarities, {}):
            shop.add(pair)
        return Trial(folder.name, kind, shop, kept)

    def without_matches(share, mine, theirs):
        """That share of mine loses its match, half by their item going, and half by mine."""
        lost = {profile.item.sku: chance.random() for profile in mine if chance.random() < share}
        gone = {their for my, their in truth if my in lost and lost[my] < 0.7}
        return (
            [profile for profile in mine if lost.get(profile.item.sku, 0) < 0.7],
            [profile for profile in theirs if profile.item.sku not in gone],
        )

    yield trial("whole", left, right)
    for kind, share in (("half", 0.6), ("half", 0.6), ("fifth", 0.85)):
        yield trial(kind, *without_matches(share, left, right))
    # Shops that copy the maker's names have near misses in my own style, as my own catalogue has.
    mine = chance.sample(left, len(left) // 2)
    names = {profile.spaced for profile in mine}
    yield trial("siblings", *without_matches(0.4, mine, right + [p for p in left if p.spaced not in names]))
    by_name = sorted(left, key=lambda profile: profile.item.name)
    for start in range(0, len(left), 15 * (1 + len(left) // 1000)):
        mine = by_name[start : start + 15]
        skus = {profile.item.sku for profile in mine}
        partners = {their for my, their in truth if my in skus}
        theirs = [p for p in right if p.item.sku in partners or chance.random() < 0.003]
        yield trial("small", *without_matches(0.5, mine, theirs))
        yield trial("small", mine[::2], mine[1::2] + theirs[::2])


def logistic(tables, trials):
    """A corpus labels only a share of its true matches. That is fitted too, or it would lower all scores."""
    names, sizes = list(tables[0]), [len(trial.shop.pairs) for trial in trials]
    x = np.column_stack([np.concatenate([table[name] for table in tables]) for name in names]).astype(float)
    y = np.concatenate([trial.labels for trial in trials]).astype(float)
    corpora, corpus = np.unique(np.repeat([trial.corpus for trial in trials], sizes), return_inverse=True)
    counts = np.repeat([COUNTS.get(trial.kind, 1) for trial in trials], sizes)
    penalties = np.array([0 if name == "bias" else PENALTY for name in names])

    def loss(parameters):
        w, labelled = parameters[: len(names)], parameters[len(names) :][corpus]
        true = expit(x @ w)
        p = np.clip(labelled * true, 1e-12, None)
        slope = counts * ((1 - y) / (1 - p) - y / p)
        value = penalties @ w**2 - counts @ (y * np.log(p) + (1 - y) * np.log(1 - p))
        by_weight = x.T @ (slope * p * (1 - true)) + 2 * penalties * w
        return value, np.concatenate([by_weight, np.bincount(corpus, slope * true)])

    def bounds(name):
        if any(word in name for word in FREE):
            return None, None
        return (None, 0) if any(word in name for word in AGAINST) else (0, None)

    start = [0] * len(names) + [0.9] * len(corpora)
    limits = [*map(bounds, names), *[(LEAST_LABELLED, 0.999)] * len(corpora)]
    found = minimize(loss, start, jac=True, bounds=limits, method="L-BFGS-B")
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(names, found.x, strict=False)}


def fit(trials):
    def one_round(tables):
        alone = logistic(tables, trials)
        contexts = (
            trial.shop.contexts(scoring.weighed(table, alone))
            for trial, table in zip(trials, tables, strict=True)
        )
        return alone, logistic([table | each for table, each in zip(tables, contexts, strict=True)], trials)

    tables = [trial.shop.columns() for trial in trials]
    first = one_round(tables)
    shops = zip((trial.shop for trial in trials), tables, strict=True)
    second = one_round(
        [table | shop.taught(shop.lessons(shop.scores(table, *first))) for shop, table in shops]
    )
    return dict(zip(("alone", "among_rivals", "taught", "taught_among_rivals"), first + second, strict=True))


def report(title, trials, weights_for):
    counts = {}
    for trial in trials:
        count = counts.setdefault((trial.corpus, trial.kind), Counter())
        count["true"] += len(trial.truth)
        for pair in trial.shop.matches(weights_for(trial)):
            is_right = (pair.mine.item.sku, pair.theirs.item.sku) in trial.truth
            for name, least in (("found", scoring.LEAST_SCORE), ("sure", scoring.SURE_SCORE)):
                count.update(
                    {name: int(pair.score >= least), f"{name} right": int(pair.score >= least and is_right)}
                )
    print(f"\n{title:32} precision  recall  F1     at 0.9: precision  recall")
    for (corpus, kind), count in counts.items():
        right, found, true, sure = (count[name] for name in ("found right", "found", "true", "sure right"))
        figures = f"{right / found:.3f}      {right / true:.3f}   {2 * right / (found + true):.3f}"
        print(
            f"{corpus + ', ' + kind:32} {figures}          {sure / (count['sure'] or 1):.3f}     "
            f" {sure / true:.3f}"
        )


def write(weights):
    lines = [
        "# Written by tests/bench/match_fit.py. features.py, lessons.py and scoring.py say what"
        " each name means."
    ]
    for table, values in weights.items():
        lines += ["", f"[{table}]", *(f"{name} = {weight}" for name, weight in values.items())]
    Path(scoring.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the weights that bee-match uses")
    args = parser.parse_args()
    corpora = sorted(path.parent for path in args.folder.glob("*/matches.csv"))
    trials = [trial for folder in corpora for trial in trials_of(folder) if trial.shop.pairs]
    weights = fit(trials)
    report("fitted on all", trials, lambda trial: weights)
    if len(corpora) > 1:
        others = {c.name: fit([trial for trial in trials if trial.corpus != c.name]) for c in corpora}
        report("fitted on the other corpora", trials, lambda trial: others[trial.corpus])
    if args.write:
        write(weights)


if __name__ == "__main__":
    main()
