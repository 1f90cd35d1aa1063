"""Fit the weights of exemplar's reranking on dev, and see what they gain on languages left out of the fit.

python eval/trials.py DATA 2022 --keep models/2022          and likewise for other sets
python eval/reranking.py DATA models/2022 models/2021 models/100

Each folder is named after its set. Test is never read.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from trials import splits

import reinflect
from reinflect.systems.neural.decoding.reranking import WEIGHTS, make_reranker

COLUMNS = ["log_probability", *WEIGHTS]
DEV_ROWS, FOLDS = 1000, 4


def candidates(data, folder):
    """A row for each candidate of each dev item, with its evidence and whether it is right."""
    asker = reinflect.load(folder).asker()
    dev = reinflect.read(splits(data, folder.parent.name, folder.name)[1])[:DEV_ROWS]
    rows, inflector = asker._inside(dev), asker.system._inflector
    found = inflector.ranked(rows, beam=3, only_best=False)
    row, forms = found["row"].to_numpy(), found["form"].to_numpy(object)
    evidence = make_reranker(inflector.known).for_rows(rows).evidence(row, forms)
    right = forms == rows["form"].to_numpy(object)[row]
    return found.assign(**evidence, right=right, set=folder.parent.name, language=folder.name)


def fitted(table):
    """The likeliest weights of a softmax over each item's candidates, in units of the first."""
    table = table[table.groupby("item")["right"].transform("any")]
    evidence, right = table[COLUMNS].to_numpy(float), table["right"].to_numpy()
    item = pd.factorize(table["item"])[0]

    def loss(weights):
        merit = evidence @ weights
        shares = np.exp(merit - pd.Series(merit).groupby(item).transform("max").to_numpy())
        shares /= np.bincount(item, shares)[item]
        return -np.log(shares[right]).sum(), (shares - right) @ evidence

    weights = minimize(loss, np.zeros(len(COLUMNS)), jac=True).x
    return weights / weights[0]


def accuracy(table, weights):
    winners = (table[COLUMNS].astype(float) @ weights).groupby(table["item"]).idxmax()
    return 100 * table.loc[winners].groupby(["set", "language"])["right"].mean()


data, *sets = map(Path, sys.argv[1:])
table = pd.concat(
    [candidates(data, model) for each in sets for model in sorted(each.iterdir())], ignore_index=True
)
table["item"] = table.groupby(["set", "language", "row"]).ngroup()
fold = pd.factorize(table["language"])[0] % FOLDS
results = {
    "networks alone": accuracy(table, np.eye(len(COLUMNS))[0]),
    "held out": pd.concat(accuracy(table[fold == each], fitted(table[fold != each])) for each in set(fold)),
    "as shipped": accuracy(table, [1, *WEIGHTS.values()]),
}
print(pd.DataFrame(results).groupby("set").mean().round(2))
print(dict(zip(COLUMNS, fitted(table).round(2).tolist(), strict=True)))
