import numpy as np

ids = np.array([1, 2, 3, 4, 5, 6])
test_start = 5
is_train = ids < test_start
is_test = ids >= test_start
sizes = f"{len(ids[is_train])}:{len(ids[is_test])}"
print(sizes)
