"""How much the top splits owe to the luck of which rows are in the table."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from pastetree.fit import Fit
from pastetree.learn.auto.greedy import CHANCE_PENALTY
from pastetree.learn.cart.growth import grow
from pastetree.learn.methods import METHODS
from pastetree.learn.places import MULTIWAY, Place, locate
from pastetree.learn.problem import Problem
from pastetree.progress import Work, part
from pastetree.tree import LEAF, Path, Tree
from pastetree.wording import percent_text, value_text

STAGE = "Resampling the rows"
RESAMPLES = 50
_LEVELS, _MOST_SPLITS = 3, 7
_MOST_CELLS = 200_000  # Rows x columns of a resample,
_FEWEST_ROWS = 300  # unless that would leave it fewer rows than this.


@dataclass(frozen=True)
class SplitStability:
    path: Path
    column: str
    share: float  # Of the resamples, those that split on this column.
    thresholds: tuple[float, float] | None  # The middle 90% of their thresholds.
    rival: str | None  # The other column that was chosen most often.
    rival_share: float
    sentence: str


def stability(fit: Fit, problem: Problem) -> Work[list[SplitStability]]:
    """Draws each top node's rows again, with replacement, and splits them once. The splits above stay as they are."""
    tree = fit.trees[0]
    top = tree.levels[:_LEVELS][-1].stop
    nodes = np.flatnonzero(tree.column[:top] != LEAF)[:_MOST_SPLITS].tolist()
    found = []
    for index, node in enumerate(nodes):
        place = locate(fit, problem, tree.path(node))
        if len(place.rows) > 1:
            stumps = yield from part(_stumps(place), STAGE, index / len(nodes), (index + 1) / len(nodes))
            found.append(_summary(place, stumps))
    return found


def _resample_size(place: Place) -> int:
    return min(len(place.rows), max(_FEWEST_ROWS, _MOST_CELLS // len(place.problem.columns)))


def _stumps(place: Place) -> Work[list[Tree]]:
    random, size = np.random.default_rng(place.settings.seed), _resample_size(place)
    problem = place.problem.subset(random.permutation(place.rows)[:size])
    draws = random.integers(size, size=(RESAMPLES, size))
    settings = replace(place.settings, max_depth=1, max_leaves=None, features_per_split=None, prune="none")
    if settings.method not in MULTIWAY:
        samples = [np.bincount(rows.astype(np.intp), minlength=size) for rows in draws]
        penalty = CHANCE_PENALTY if settings.method == "auto" else 0
        return (yield from grow(problem, settings, samples, chance_penalty=penalty))
    stumps = []
    for index, rows in enumerate(draws):
        work = METHODS[settings.method](problem.subset(rows), settings)
        stumps.append((yield from part(work, STAGE, index / RESAMPLES, (index + 1) / RESAMPLES)).trees[0])
    return stumps


def _summary(place: Place, stumps: list[Tree]) -> SplitStability:
    column = int(place.tree.column[place.node])
    votes = Counter(int(stump.column[0]) for stump in stumps if len(stump) > 1)
    share = votes.pop(column, 0) / RESAMPLES
    rival, rival_votes = next(iter(votes.most_common(1)), (None, 0))
    cuts = sorted(float(stump.threshold[0]) for stump in stumps if stump.column[0] == column)
    cuts = [cut for cut in cuts if np.isfinite(cut)]
    tail = len(cuts) // 20
    found = SplitStability(
        path=place.path,
        column=place.field(column).name,
        share=share,
        thresholds=(cuts[tail], cuts[-1 - tail]) if cuts else None,
        rival=None if rival is None else place.field(rival).name,
        rival_share=rival_votes / RESAMPLES,
        sentence="",
    )
    return replace(found, sentence=_sentence(place, found))


def _sentence(place: Place, found: SplitStability) -> str:
    text = f"“{found.column}” was chosen in {percent_text(found.share)} of {RESAMPLES} resamples"
    if found.thresholds:
        low, high = (value_text(place.field(place.tree.column[place.node]), cut, digits=4) for cut in found.thresholds)
        text += f", cut at {low}" if low == high else f", mostly cut between {low} and {high}"
    text += f"; “{found.rival}” was chosen in {percent_text(found.rival_share)}." if found.rival else "."
    if (size := _resample_size(place)) < len(place.rows):
        text += f" Each used {size:,} of the {len(place.rows):,} rows, so the split is if anything steadier than this."
    if found.rival_share > found.share and place.node in place.tree.remarks:
        text += " Resamples take the greedy choice, which this split need not be."
    return text
