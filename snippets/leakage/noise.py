# --8<-- [start:pilot]
import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(50, 5000))  # 50 patients, 5,000 genes.
y = np.repeat([0, 1], 25)  # 1 if the patient responded.
# --8<-- [end:pilot]

# --8<-- [start:leaky]
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

selector = SelectKBest(k=100)
nearest = KNeighborsClassifier(n_neighbors=1)
folds = StratifiedKFold(5, shuffle=True, random_state=0)

best_genes = selector.fit_transform(X, y)
leaky = cross_val_score(nearest, best_genes, y, cv=folds).mean()
# --8<-- [end:leaky]

# --8<-- [start:truth]
new_X, new_y = rng.normal(size=(2000, 5000)), np.repeat([0, 1], 1000)
truth = nearest.fit(best_genes, y).score(selector.transform(new_X), new_y)
print(f"Cross-validated: {leaky:.2f}")
print(f"On new patients: {truth:.2f}")
# --8<-- [end:truth]

# --8<-- [start:pipeline]
from sklearn.pipeline import make_pipeline

pipeline = make_pipeline(SelectKBest(k=100), nearest)
honest = cross_val_score(pipeline, X, y, cv=folds).mean()
print(f"With a pipeline: {honest:.2f}")
# --8<-- [end:pipeline]
