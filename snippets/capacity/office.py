# --8<-- [start:costs]
import labkit as lk

NEEDLESS, MISS = 1, 5


def cost(decision):
    """Return the cost of the mistakes, for every 100 students."""
    total = NEEDLESS * decision.fp + MISS * decision.fn
    return 100 * total / len(decision.actions)


# --8<-- [end:costs]

# --8<-- [start:leaky]
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

world = lk.data.students(500, weeks=12, seed=1)
forest = RandomForestClassifier(30, max_features=None, random_state=0)


def sweep(model, rows):
    """Score each student once, as they stood in week 12."""
    X, y = world.xy(rows[rows["week"] == 12])
    return lk.sweep(y, model.predict_proba(X)[:, 1])


def fit_and_pick(learner, parts):
    """Fit a fresh copy, and pick its threshold on the validation rows."""
    model = clone(learner).fit(*world.xy(parts.train))
    best = sweep(model, parts.validation).cheapest(fp=NEEDLESS, fn=MISS)
    return model, best.threshold


by_row = lk.split(world.frame, validation=0.2, test=0.2)
leaky, leaky_t = fit_and_pick(forest, by_row)
promised = sweep(leaky, by_row.test).at(leaky_t)
print(f"Threshold {leaky_t:.2f}")
print(f"Test: TPR {promised.tpr:.2f}, cost {cost(promised):.0f}")
# --8<-- [end:leaky]

# --8<-- [start:truth]
next_year = world.fresh(10_000, weeks=[12])
delivered = sweep(leaky, next_year).at(leaky_t)
print(f"Next year: TPR {delivered.tpr:.2f}, cost {cost(delivered):.0f}")
# --8<-- [end:truth]

# --8<-- [start:grouped]
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

by_student = lk.split(
    world.frame, validation=0.2, test=0.2, group="student"
)
logistic = make_pipeline(StandardScaler(), LogisticRegression())

picks = {}
for name, learner in {"Forest": forest, "Logistic": logistic}.items():
    model, t = fit_and_pick(learner, by_student)
    picks[name] = model, t
    spent = cost(sweep(model, by_student.validation).at(t))
    print(f"{name}: threshold {t:.2f}, validation cost {spent:.0f}")
# --8<-- [end:grouped]

# --8<-- [start:report]
model, t = picks["Logistic"]
reported = sweep(model, by_student.test).at(t)
print(f"Test: TPR {reported.tpr:.2f}, cost {cost(reported):.0f}")
# --8<-- [end:report]

# --8<-- [start:rows]
PLACES = 4


def with_scores(rows):
    scores = model.predict_proba(rows[world.features])[:, 1]
    return rows.assign(score=scores)


scored = with_scores(by_student.test)
top_rows = scored.nlargest(PLACES, "score")
shown = ["student", "week", "score"]
print(top_rows[shown].round(2).to_string(index=False))
# --8<-- [end:rows]

# --8<-- [start:rank]
# Put the weeks in order, and keep the last row of each student.
latest = scored.sort_values("week").groupby("student").tail(1)
booked = latest.nlargest(PLACES, "score")
print(booked[shown].round(2).to_string(index=False))
# --8<-- [end:rank]

# --8<-- [start:exercise]
term = with_scores(world.fresh(10_000))
students = term.sort_values("week").groupby("student")
outcome = students["needs_support"].first()

summaries = students["score"].agg(["last", "mean"])
for how, scores in summaries.items():
    top = lk.sweep(outcome, scores).top(len(outcome) * PLACES // 100)
    print(f"{how}: precision {top.precision:.2f}")
# --8<-- [end:exercise]
