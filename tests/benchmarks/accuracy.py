"""The held-out score and size of method auto, beside a tuned scikit-learn tree and its forest, on shuffled folds.

The tables come with R and scikit-learn, and played no part in choosing the method's constants.
"""

import io
import subprocess

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, metrics, model_selection, tree

import pastetree

# An expression in R, its target, and whether that is an amount.
FROM_R = [
    ("rpart::kyphosis", "Kyphosis", False),
    ("rpart::stagec[-1]", "pgstat", False),
    ("infert[1:6]", "case", False),
    ("airquality[!is.na(airquality$Ozone), ]", "Ozone", True),
    ("quakes", "mag", True),
    ("ChickWeight[-3]", "weight", True),
    ("rpart::solder", "skips", True),
]
MOST_ALPHAS = 30


def own_tables():
    for load in (datasets.load_wine, datasets.load_digits):
        yield load.__name__.removeprefix("load_"), *load(return_X_y=True, as_frame=True), False
    for expression, target, regress in FROM_R:
        command = ["Rscript", "-e", f"write.csv({expression}, row.names = FALSE)"]
        frame = pd.read_csv(io.BytesIO(subprocess.run(command, check=True, capture_output=True).stdout))
        yield expression.split("[")[0].removeprefix("rpart::"), frame, frame.pop(target), regress


def tables_in(folder):
    for path in sorted(folder.glob("*.csv")):
        frame = pd.DataFrame(pastetree.read_table(path).to_dict())
        y = frame.pop(frame.columns[-1])
        yield path.stem, frame, y, pd.api.types.is_numeric_dtype(y) and y.nunique() > 10


def tuned_tree(x, y, regress):
    """Its pruning is chosen by an inner cross-validation."""
    plain = (tree.DecisionTreeRegressor if regress else tree.DecisionTreeClassifier)(random_state=0)
    alphas = np.unique(plain.cost_complexity_pruning_path(x, y).ccp_alphas.clip(0))
    tried = alphas[np.unique(len(alphas) - np.geomspace(1, len(alphas), MOST_ALPHAS).round().astype(int))]
    folds = model_selection.KFold(5, shuffle=True, random_state=0)
    return model_selection.GridSearchCV(plain, {"ccp_alpha": tried}, cv=folds).fit(x, y).best_estimator_


def compare(x, y, regress):
    """The scores of ours, the tuned tree and the forest, then the mean leaves of the first two."""
    one_hot, y = pd.get_dummies(x).to_numpy(float), y.to_numpy() if regress else pd.factorize(y)[0]
    predicted, leaves = np.empty((3, len(y))), []
    for train, test in model_selection.KFold(5, shuffle=True, random_state=1).split(x):
        task = "regress" if regress else "classify"
        ours = pastetree.train(x.iloc[train].assign(answer=y[train]), task=task)
        tuned = tuned_tree(one_hot[train], y[train], regress)
        forest = (ensemble.RandomForestRegressor if regress else ensemble.RandomForestClassifier)(random_state=0)
        forest.fit(one_hot[train], y[train])
        predicted[:, test] = ours.predict(x.iloc[test]), tuned.predict(one_hot[test]), forest.predict(one_hot[test])
        leaves.append((ours.n_leaves, tuned.get_n_leaves()))
    score = metrics.r2_score if regress else metrics.accuracy_score
    return [*(score(y, each) for each in predicted), *np.mean(leaves, axis=0)]


def show(name, figures):
    ours, tuned, forest, our_leaves, tuned_leaves = figures
    print(f"| {name} | {ours:.3f} ({our_leaves:.0f}) | {tuned:.3f} ({tuned_leaves:.0f}) | {forest:.3f} |", flush=True)


def main(tables=None):
    print("| Table | `auto` (leaves) | Tuned scikit-learn tree | Its forest |\n|---|--:|--:|--:|")
    results = {"accuracy": [], "R²": []}
    for name, x, y, regress in tables_in(tables) if tables else own_tables():
        measure = "R²" if regress else "accuracy"
        results[measure].append(compare(x, y, regress))
        show(f"{name}, {measure}", results[measure][-1])
    for measure, rows in results.items():
        if rows:
            show(f"**Mean {measure}**", np.mean(rows, axis=0))
