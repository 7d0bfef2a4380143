def fit_and_score(model, train, test):
    features = ["petal length (cm)", "petal width (cm)"]
    model.fit(train[features], train.target)
    is_right = model.predict(test[features]) == test.target
    return is_right.mean()
