# --8<-- [start:fit]
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import labkit as lk

world = lk.data.students(6000, weeks=[6], seed=4)
parts = lk.split(world.frame, validation=0.25, test=0.25)
model = make_pipeline(
    StandardScaler(), LogisticRegression(class_weight="balanced")
)
model.fit(*world.xy(parts.train))

X_val, y_val = world.xy(parts.validation)
scores = model.predict_proba(X_val)[:, 1]
print(f"AUC {roc_auc_score(y_val, scores):.2f}")
print(f"The {len(scores)} scores add up to {scores.sum():.0f}")
# --8<-- [end:fit]

# --8<-- [start:count]
near = (scores >= 0.55) & (scores < 0.65)
print(f"Needed support: {y_val.sum()}")
print(f"Of those who scored about 0.6: {y_val[near].mean():.0%}")
# --8<-- [end:count]

# --8<-- [start:curve]
from sklearn.calibration import calibration_curve

observed, predicted = calibration_curve(y_val, scores, n_bins=5)
print("Mean score:    ", predicted.round(2))
print("Share positive:", observed.round(2))
# --8<-- [end:curve]

# --8<-- [start:mend]
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import brier_score_loss

mended = CalibratedClassifierCV(FrozenEstimator(model), method="sigmoid")
mended.fit(X_val, y_val)

X_test, y_test = world.xy(parts.test)
before = model.predict_proba(X_test)[:, 1]
after = mended.predict_proba(X_test)[:, 1]
print(f"Needed support: {y_test.sum()}")
for name, s in {"Before": before, "After": after}.items():
    auc, brier = roc_auc_score(y_test, s), brier_score_loss(y_test, s)
    print(f"{name}: sum {s.sum():.0f}, AUC {auc:.3f}, Brier {brier:.3f}")
# --8<-- [end:mend]

# --8<-- [start:subgroups]
threshold = 0.3
rows = parts.test.assign(score=after, contacted=after >= threshold)
in_need = rows[rows["needs_support"] == 1]

# For each subgroup: how many, how many are contacted, and what share.
reached = in_need.groupby("part_time")["contacted"]
print(reached.agg(in_need="size", reached="sum", tpr="mean").round(2))
# --8<-- [end:subgroups]

# --8<-- [start:within]
means = rows.groupby("part_time")[["score", "needs_support"]].mean()
print(means.round(2))
# --8<-- [end:within]

# --8<-- [start:campus]
import pandas as pd

pool = world.fresh(60_000)


def campus(base_rate, n=10_000):
    """Mix the same two kinds of student in other proportions."""
    positive = pool["needs_support"] == 1
    k = round(n * base_rate)
    # Stack k positives on top of n - k negatives.
    return pd.concat([pool[positive][:k], pool[~positive][: n - k]])


# --8<-- [end:campus]

# --8<-- [start:exercise]
old_rate, new_rate = y_val.mean(), 0.1
X_new, y_new = world.xy(campus(new_rate))
raw = mended.predict_proba(X_new)[:, 1]


def odds(p):
    return p / (1 - p)


new_odds = odds(raw) * odds(new_rate) / odds(old_rate)
adjusted = new_odds / (1 + new_odds)
print(f"Needed support: {y_new.sum()}")
print(f"Sum of scores: {raw.sum():.0f}, adjusted {adjusted.sum():.0f}")
# --8<-- [end:exercise]
