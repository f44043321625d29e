"""One whole search, from the table to a tree of each size: sample, teacher, lesson, student."""

from dataclasses import dataclass, replace

import numpy as np

from pastetree.learn.auto.bins import bins_for
from pastetree.learn.auto.greedy import expected_costs
from pastetree.learn.auto.grounding import class_risks, on_real_rows, steadied_means
from pastetree.learn.auto.lesson import prepare_lesson
from pastetree.learn.auto.marks import ClassMarks, NumberMarks
from pastetree.learn.auto.pairs import find_pairs
from pastetree.learn.auto.sample import outputs_of, sample_of, with_columns
from pastetree.learn.auto.student import STAGE, Student
from pastetree.learn.auto.subtrees import Subtrees, best_subtrees
from pastetree.learn.auto.teacher import Teacher, train_teacher
from pastetree.learn.auto.voters import grow_forest
from pastetree.learn.problem import Problem
from pastetree.learn.scores import effective_rows, mean, squared_deviations
from pastetree.progress import Work, part
from pastetree.settings import Settings

MOST_COLUMNS = 48
_DEEPEST = 24
_LESSON_CELLS = 400_000  # Mixed rows x (columns + outputs).
# A leaf must remove this share of the loss of guessing, and more again where rows are few and noisy.
CLASS_PRICE, NUMBER_PRICE = 0.001, 0.0002
NOISE_PRICE = 0.25  # Times the teacher's loss on one of the table's rows.


@dataclass(frozen=True)
class Effort:
    trees: int
    mixed_rows: int
    work: float  # For trying rival splits, in the student's unit.


FULL = Effort(trees=32, mixed_rows=16_000, work=60e6)
LIGHT = Effort(trees=16, mixed_rows=6000, work=0)


@dataclass(frozen=True, eq=False)
class Outcome:
    subtrees: Subtrees
    chosen: int  # The size at which a further leaf is not worth its price.


def study(problem: Problem, settings: Settings, effort: Effort, most_offered: int) -> Work[Outcome | None]:
    """None if the teacher does no better than guessing. `settings.max_leaves` must be given."""
    assert settings.max_leaves is not None
    random = np.random.default_rng(settings.seed)
    sample, centre, scale = _standardised((yield from part(sample_of(problem, random), STAGE, 0, 0)))
    columns = yield from part(_useful_columns(sample, random), STAGE, 0, 0.05)
    sample = with_columns(sample, columns)
    teacher = yield from part(train_teacher(sample, effort.trees, random), STAGE, 0.05, 0.4)
    if not teacher.beats_guessing():
        return None
    n_mixed = min(effort.mixed_rows, _LESSON_CELLS // (len(columns) + teacher.held_out.shape[1]))
    lesson = yield from part(prepare_lesson(teacher, n_mixed, random), STAGE, 0.4, 0.53)
    bins = yield from part(bins_for(lesson, teacher), STAGE, 0.53, 0.55)

    regress, kept = problem.schema.classes is None, len(sample) / len(problem)
    marks = NumberMarks(lesson, bins) if regress else ClassMarks(lesson, bins, sample, settings.criterion == "gini")
    price, noise = _price_and_noise(teacher)
    student = Student(
        bins,
        marks,
        n_real=len(sample),
        max_depth=_DEEPEST if settings.max_depth is None else min(settings.max_depth, _DEEPEST),
        min_leaf=max(1, round((settings.min_leaf or 1) * kept)),
        min_split=round((settings.min_split or 2) * kept),
        price=price * len(lesson.weights) / marks.unit,
        allowed=effort.work,
        hints=[bins.question(split) for pair in teacher.pairs for split in pair],
    )
    plan = yield from part(student.search(settings.max_leaves), STAGE, 0.55, 0.95)

    tree, taught = yield from part(on_real_rows(plan, bins, columns, problem, settings), STAGE, 0.95, 1)
    if regress:
        tree, risk = steadied_means(tree, taught, lesson, centre, scale, noise)
    else:
        risk = class_risks(tree, taught, lesson, sample)
    subtrees = best_subtrees(tree, risk, most_offered)
    cost = np.where(subtrees.leaves <= settings.max_leaves, subtrees.risks + price * subtrees.leaves, np.inf)
    return Outcome(subtrees, int(cost.argmin()))


def _standardised(sample: Problem) -> tuple[Problem, float, float]:
    """With a numeric target in standard units, and its centre and scale."""
    if sample.schema.classes is not None:
        return sample, 0.0, 1.0
    unit, spread = sample.target_scale, float(np.sqrt(mean(sample, squared_deviations(sample)))) or 1.0
    centre = mean(sample, sample.target / unit)
    return replace(sample, target=(sample.target / unit - centre) / spread), centre * unit, spread * unit


def _useful_columns(sample: Problem, random: np.random.Generator) -> Work[list[int]]:
    """Of a wide table, those that a small forest uses most, and those that matter in pairs."""
    if len(sample.columns) <= MOST_COLUMNS:
        return list(range(len(sample.columns)))
    forest = yield from part(grow_forest(sample, LIGHT.trees, random), STAGE, 0, 0.7)
    importance = forest.importance()
    for pair in (yield from part(find_pairs(sample, outputs_of(sample) - forest.held_out), STAGE, 0.7, 1)):
        importance[[split.column for split in pair]] = np.inf
    return sorted(np.argsort(-importance, kind="stable")[:MOST_COLUMNS].tolist())


def _price_and_noise(teacher: Teacher) -> tuple[float, float]:
    """The mean loss that a leaf must remove, and the teacher's own mean loss on rows that it has not seen."""
    sample = teacher.problem
    if sample.schema.classes is None:
        price, noise = NUMBER_PRICE, mean(sample, (sample.target - teacher.held_out[:, 0]) ** 2)
    else:
        costs, answers = expected_costs(sample, outputs_of(sample)), expected_costs(sample, teacher.held_out).argmin(1)
        price = CLASS_PRICE * min(mean(sample, of_guess) for of_guess in costs.T)
        noise = mean(sample, costs[np.arange(len(sample)), answers])
    return price + NOISE_PRICE * noise / round(effective_rows(sample.row_weights)), noise
