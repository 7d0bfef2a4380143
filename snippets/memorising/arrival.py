from deliveries import deliveries

# isort: split
# --8<-- [start:mean]
from scipy import stats

X, y = deliveries(100, seed=16)
# The 0 is for a test that we do not use. It leaves the interval alone.
low, high = stats.ttest_1samp(y, 0).confidence_interval(0.95)
print(f"Mean: {y.mean():.1f} minutes")
print(f"Interval: {low:.1f} to {high:.1f}")
# --8<-- [end:mean]

# --8<-- [start:fit]
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor


def error(model, X, y):
    return mean_absolute_error(y, model.predict(X))


X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.25, shuffle=False
)
deep = DecisionTreeRegressor(max_depth=8).fit(X_train, y_train)
print(f"Training error: {error(deep, X_train, y_train):.1f} minutes")
# --8<-- [end:fit]

# --8<-- [start:baseline]
from sklearn.dummy import DummyRegressor

flat = DummyRegressor(strategy="mean").fit(X_train, y_train)
print(f"Baseline's holdout error: {error(flat, X_test, y_test):.1f}")
# --8<-- [end:baseline]

# --8<-- [start:holdout]
print(f"Tree's holdout error: {error(deep, X_test, y_test):.1f}")
# --8<-- [end:holdout]

# --8<-- [start:simplify]
small = DecisionTreeRegressor(max_depth=3).fit(X_train, y_train)
print(f"Training error: {error(small, X_train, y_train):.1f}")
print(f"Holdout error:  {error(small, X_test, y_test):.1f}")
# --8<-- [end:simplify]

# --8<-- [start:collect]
more_X, more_y = deliveries(6400, seed=16)
more_X_train, more_X_test, more_y_train, more_y_test = train_test_split(
    more_X, more_y, test_size=0.25, shuffle=False
)
fed = DecisionTreeRegressor(max_depth=8).fit(more_X_train, more_y_train)
print(f"Training error: {error(fed, more_X_train, more_y_train):.1f}")
print(f"Holdout error:  {error(fed, more_X_test, more_y_test):.1f}")
# --8<-- [end:collect]

# --8<-- [start:exercise]
X_fresh, y_fresh = deliveries(20_000, seed=1000)
cautious = {}
for rows, minutes in [(X_train, y_train), (more_X_train, more_y_train)]:
    tree = DecisionTreeRegressor(min_samples_leaf=32).fit(rows, minutes)
    cautious[len(rows)] = tree
    print(
        f"{len(rows)} rows, {tree.get_n_leaves()} leaves: "
        f"training {error(tree, rows, minutes):.1f}, "
        f"fresh {error(tree, X_fresh, y_fresh):.1f}"
    )
# --8<-- [end:exercise]
