"""Repeat the pilot study on many tables of noise."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.feature_selection import f_classif


def pilot(seed, y, splits, measured, kept):
    """Return the accuracy for each (measured, kept, select inside?)."""
    X = np.random.default_rng(seed).normal(size=(len(y), max(measured)))
    on_all_rows, _ = f_classif(X, y)
    scores = {}
    for train, test in splits:
        on_training_rows, _ = f_classif(X[train], y[train])
        for inside, merit in enumerate([on_all_rows, on_training_rows]):
            for m in measured:
                ranked = np.argsort(-merit[:m])
                for k in kept:
                    genes = X[:, ranked[:k]]
                    nearest = cdist(genes[test], genes[train]).argmin(1)
                    score = (y[train][nearest] == y[test]).mean()
                    scores.setdefault((m, k, inside), []).append(score)
    return {setting: np.mean(found) for setting, found in scores.items()}
