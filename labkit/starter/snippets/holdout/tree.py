# --8<-- [start:score]
from sklearn.datasets import make_moons
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

X, y = make_moons(200, noise=0.35, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)

tree = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
seen = tree.score(X_train, y_train)
unseen = tree.score(X_test, y_test)
# --8<-- [end:score]
