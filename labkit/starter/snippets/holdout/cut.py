rows = [1, 2, 3, 4, 5, 6]
cut = 4
train = rows[:cut]
test = rows[cut:]
print(len(train), "to fit on,", len(test), "to score on")
