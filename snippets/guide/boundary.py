import numpy as np

ids = np.arange(1, 7)
test_start = 5
train_ids = ids[ids < test_start]
test_ids = ids[ids >= test_start]
print(f"{len(train_ids)}:{len(test_ids)}")
