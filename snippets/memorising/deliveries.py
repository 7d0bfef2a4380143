import numpy as np


def usual_minutes(hour):
    """The true pattern: a quiet level, and two rush hours."""
    morning = 16 * np.exp(-(((hour - 8.5) / 1.3) ** 2))
    evening = 18 * np.exp(-(((hour - 17) / 1.7) ** 2))
    return 35 + morning + evening


def deliveries(n, seed):
    """Simulate n unrelated trips: the hour, and the minutes taken."""
    rng = np.random.default_rng(seed)
    hour = rng.uniform(7, 20, n)
    minutes = usual_minutes(hour) + rng.normal(0, 6, n)
    return hour.reshape(-1, 1), minutes
