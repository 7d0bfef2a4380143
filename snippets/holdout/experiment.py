from harvest import melons
from scoring import accuracy, features
from sklearn.tree import DecisionTreeClassifier

train = melons[melons["id"] < 201]
test = melons[melons["id"] >= 201]
tree = DecisionTreeClassifier(random_state=0)
tree.fit(train[features], train["ripe"])
seen = accuracy(tree, train)
unseen = accuracy(tree, test)
print(f"Training {seen:.0%}, holdout {unseen:.0%}")
