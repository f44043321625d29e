"""The two trees of method auto: a quick one, and the best that a bounded search finds. docs/accuracy.md explains."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pastetree.fit import Fit, Sizes
from pastetree.learn.auto.course import FULL, LIGHT, study
from pastetree.learn.auto.curves import Curve, measure, training_rows
from pastetree.learn.auto.greedy import CHANCE_PENALTY, greedy_curve, greedy_subtrees, training_risk
from pastetree.learn.auto.sample import tamed
from pastetree.learn.auto.subtrees import Subtrees, without_idle_splits
from pastetree.learn.cart.growth import grow
from pastetree.learn.problem import Problem
from pastetree.learn.tally import recount
from pastetree.progress import Work, part
from pastetree.routing import route
from pastetree.settings import Settings
from pastetree.tree import LEAF, Tree
from pastetree.wording import count_text, label_text

CLASSROOM_ROWS = 32  # The truth table of five inputs.
CLASS_LEAVES, NUMBER_LEAVES = 48, 64  # The most that a person is asked to read, unless the classes are many.
_MOST_OFFERED = 256  # Leaves, whatever max_leaves says: finding the best tree of each size takes their square.
_MOST_CLASSES = 50  # The teacher's work and memory grow with them.
_STAGE = "Choosing the size"
_STEADIED = "The prediction is drawn toward what a larger model expects of such rows, as their mean is partly chance."
_TAMED = "One of them lies far outside the range of all other rows, and the prediction counts it as just inside."


def first_tree(problem: Problem, settings: Settings) -> Work[Fit]:
    """The greedy tree, cut to the smallest size that validates about as well as the best."""
    if _wants_full_tree(problem, settings):
        return (yield from _full_tree(problem, settings))
    calm = tamed(problem)
    curve = yield from greedy_curve(calm, _limited(problem, settings))
    chosen = len(curve.scores) - 1 if settings.prune == "none" else curve.best(settings.prune != "cv")
    tree_at = curve.subtrees.__getitem__ if calm is problem else partial(_explained, curve.subtrees, problem, calm)
    return _fit(_sizes(curve, chosen, tree_at), settings)


def best_tree(problem: Problem, settings: Settings) -> Work[Fit]:
    """It has no validated sizes unless `prune` asks for them, since they cost several more searches."""
    return _search(problem, settings, validate=settings.prune in ("cv", "1se"))


def size_curve(problem: Problem, settings: Settings) -> Work[Sizes]:
    """The validated score of each size of the best tree, which is itself the chosen one."""
    fit = yield from _search(problem, settings, validate=True)
    if fit.sizes:
        return fit.sizes
    (full,) = fit.trees
    curve = yield from greedy_curve(problem, _limited(problem, settings))
    smaller = int(np.count_nonzero(curve.subtrees.leaves < full.n_leaves))
    return Sizes(
        leaves=(*curve.subtrees.leaves[:smaller].tolist(), full.n_leaves),
        scores=(*curve.scores[:smaller].tolist(), float(curve.scores[-1])),
        errors=(*curve.errors[:smaller].tolist(), float(curve.errors[-1])),
        chosen=smaller,
        tree_at=lambda index: curve.subtrees[index] if index < smaller else full,
    )


def _search(problem: Problem, settings: Settings, validate: bool) -> Work[Fit]:
    too_few_rows = len(problem) <= CLASSROOM_ROWS
    if too_few_rows or _wants_full_tree(problem, settings) or len(problem.schema.classes or ()) > _MOST_CLASSES:
        return (yield from first_tree(problem, settings))
    calm, limited = tamed(problem), _limited(problem, settings)
    most = min(settings.max_leaves or 2 * _readable_leaves(problem), _MOST_OFFERED)
    outcome = yield from part(
        study(calm, limited, FULL, most), "Searching for a better tree", 0, 0.4 if validate else 1
    )
    if outcome is None:
        return (yield from part(first_tree(problem, settings), _STAGE, 0.4, 1))
    subtrees = outcome.subtrees
    chosen = len(subtrees.leaves) - 1 if settings.prune == "none" else outcome.chosen
    tree_at = partial(_explained, subtrees, problem, calm)
    if not validate:
        tree = tree_at(chosen)
        return Fit((tree,), settings, _size_note(tree, problem, settings))
    curve = yield from part(_validated(subtrees, calm, limited, most), _STAGE, 0.4, 1)
    if settings.prune in ("cv", "1se"):
        chosen = curve.best(settings.prune == "1se")
    return _fit(_sizes(curve, chosen, tree_at), settings)


def _validated(subtrees: Subtrees, problem: Problem, settings: Settings, most: int) -> Work[Curve]:
    """Each fold has a teacher of its own, or the held-out rows would have taught it."""
    kept, trials = (yield from part(training_rows(problem, settings.seed), _STAGE, 0, 0)), []
    for index, rows in enumerate(kept):
        fold, span = problem.subset(np.flatnonzero(rows)), (index / len(kept), (index + 1) / len(kept))
        if outcome := (yield from part(study(fold, settings, LIGHT, most), _STAGE, *span)):
            trials.append((outcome.subtrees, rows))
        else:
            (greedy,) = yield from part(greedy_subtrees(fold, settings, [None]), _STAGE, span[1], span[1])
            trials.append((greedy, rows))
    return (yield from part(measure(subtrees, problem, trials), _STAGE, 1, 1))


def _wants_full_tree(problem: Problem, settings: Settings) -> bool:
    if len(problem) <= CLASSROOM_ROWS:
        return settings.prune in (None, "none")
    return settings.prune == "none" and (settings.max_leaves is None or settings.max_leaves > _MOST_OFFERED)


def _full_tree(problem: Problem, settings: Settings) -> Work[Fit]:
    is_small = len(problem) <= CLASSROOM_ROWS
    every_column = replace(settings, features_per_split=None)
    (tree,) = yield from grow(problem, every_column, chance_penalty=0 if is_small else CHANCE_PENALTY)
    note = (
        f"The table is small ({count_text(len(problem), 'row')}), so this is the full tree, without pruning. "
        "It may fit these rows better than it would fit new ones."
    )
    tree = without_idle_splits(tree, training_risk(tree, problem))
    return Fit((tree,), settings, (note,) if is_small and settings.prune is None else ())


def _readable_leaves(problem: Problem) -> int:
    classes = problem.schema.classes
    return NUMBER_LEAVES if classes is None else max(CLASS_LEAVES, 2 * len(classes))


def _limited(problem: Problem, settings: Settings) -> Settings:
    return replace(settings, max_leaves=min(settings.max_leaves or _readable_leaves(problem), _MOST_OFFERED))


def _sizes(curve: Curve, chosen: int, tree_at: Callable[[int], Tree]) -> Sizes:
    leaves, scores, errors = (tuple(each.tolist()) for each in (curve.subtrees.leaves, curve.scores, curve.errors))
    return Sizes(leaves, scores, errors, chosen, tree_at)


def _fit(sizes: Sizes, settings: Settings) -> Fit:
    tree = sizes.tree_at(sizes.chosen)
    which = "the best" if settings.prune == "cv" else "the smallest within one standard error of the best"
    note = f"The tree has {tree.n_leaves:,} leaves, {which} in cross-validation."
    return Fit((tree,), settings, (note,) if len(tree) > 1 and settings.prune != "none" else (), sizes=sizes)


def _size_note(tree: Tree, problem: Problem, settings: Settings) -> tuple[str, ...]:
    if len(tree) == 1 or settings.prune or tree.n_leaves == settings.max_leaves:
        return ()
    if settings.max_leaves is None and tree.n_leaves >= _readable_leaves(problem) - 1:
        return (f"The tree stops at {tree.n_leaves} leaves to stay readable. Set max_leaves higher to let it grow.",)
    return (f"The tree has {tree.n_leaves} leaves, because more would add little to its score on new rows.",)


def _explained(subtrees: Subtrees, problem: Problem, calm: Problem, index: int) -> Tree:
    """Only a leaf keeps a number that is not its rows' mean, and it says so."""
    tree = subtrees[index]
    if problem.schema.classes is not None:
        return tree
    plain = recount(tree, problem)
    answers = np.where(tree.column == LEAF, tree.prediction, plain.prediction)
    wild = np.flatnonzero(calm.target != problem.target)
    swayed = route(tree, [values[wild] for values in problem.columns], len(wild)).tolist()
    remarks = {
        node: f"The mean of the rows here is {label_text(tree.schema, float(plain.prediction[node]))}. "
        + (_TAMED if node in swayed else _STEADIED)
        for node in np.flatnonzero(answers != plain.prediction).tolist()
    }
    return replace(plain, value=answers[:, None], prediction=answers, remarks=remarks)
