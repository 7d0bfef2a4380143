"""Four ways to gather test rows, each with the truth that matters."""

import numpy as np

COPIES = 10


def ways_to_gather(stump, home, truth_there):
    """Return {name: (the results of each source's rows, truth in use)}."""
    rng = np.random.default_rng(0)
    x, labels = home["x"].to_numpy(), home["label"].to_numpy()
    threshold, is_b = stump.tree_.threshold[0], labels == "B"

    def right(error):
        return (x[:, None] + error > threshold) == is_b[:, None]

    plain = right(0)
    reread = right(rng.normal(0, 0.1, (len(x), COPIES)))
    # The machine creeps upward by 0.6 a year, and does not stop.
    year = rng.random((len(x), 1))
    past, coming = right(0.6 * year), right(0.6 * (year + 1))
    return {
        "As assumed": (plain, plain.mean()),
        "Groups": (reread, reread.mean()),
        "Time": (past, coming.mean()),
        "Changed world": (plain, truth_there),
    }


def count_hits(results, n, repeats):
    """Return how many rows are right in each of many holdouts of n."""
    rng, sources = np.random.default_rng(n), n // results.shape[1]
    return rng.choice(results.sum(axis=1), (repeats, sources)).sum(axis=1)
