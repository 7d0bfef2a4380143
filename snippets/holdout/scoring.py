features = ["grams", "pitch"]


def accuracy(model, rows):
    predicted = model.predict(rows[features])
    actual = rows["ripe"].to_numpy()
    is_right = predicted == actual
    return is_right.mean()
