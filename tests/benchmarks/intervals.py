"""How often the interval of `evaluate` holds the true score of the tree that `train` gives.

The truth is that tree's score on 20,000 fresh rows.
"""

import numpy as np

import pastetree
from helpers.training import amounts, classes, noise

TABLES = 200
SETTINGS = {"method": "cart", "prune": "cv"}


def main():
    print("Target   Rows  Holds the truth  Score less truth  Called better than guessing")
    for make in (classes, amounts, noise):
        fresh = make(20_000, seed=5000)
        for rows in (50, 600):
            trials = []
            for seed in range(TABLES):
                result = pastetree.evaluate(make(rows, seed), **SETTINGS)
                truth = pastetree.train(make(rows, seed), **SETTINGS).evaluate(fresh).score
                low, high = result.interval
                trials.append((low <= truth <= high, result.score - truth, "than guessing" not in result.headline))
            holds, bias, better = np.mean(trials, axis=0)
            print(f"{make.__name__:8} {rows:4}  {holds:15.0%}  {bias:+16.3f}  {better:27.0%}", flush=True)
