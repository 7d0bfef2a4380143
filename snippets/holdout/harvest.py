import numpy as np
import pandas as pd


def grow(n, seed):
    """Simulate n melons. Ripe ones tend to weigh more, and ring lower."""
    rng = np.random.default_rng(seed)
    ripe = rng.random(n) < 0.5
    grams = rng.normal(3000 + 450 * ripe, 400).round().astype(int)
    pitch = rng.normal(180 - 25 * ripe, 20).round().astype(int)
    ids = np.arange(1, n + 1)
    return pd.DataFrame(
        {"id": ids, "grams": grams, "pitch": pitch, "ripe": ripe}
    )


melons = grow(300, seed=9)
