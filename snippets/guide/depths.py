from scoring import fit_and_score
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

flowers = load_iris(as_frame=True).frame
train, test = train_test_split(flowers, random_state=0)
scores = []
for depth in (1, 2):
    model = DecisionTreeClassifier(max_depth=depth, random_state=0)
    scores.append(fit_and_score(model, train, test))
    print(f"depth {depth}: {scores[-1]:.2f}")
