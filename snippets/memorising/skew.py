import numpy as np
from scipy import stats


def coverage(population, n, repeats=100_000):
    """The share of 95% t-intervals that hold the true mean."""
    # Draw a table of random values. Each row is one sample of n.
    samples = population.rvs((repeats, n), random_state=0)
    test = stats.ttest_1samp(samples, 0, axis=1)  # One for each row.
    low, high = test.confidence_interval(0.95)
    true_mean = population.mean()
    return np.mean((low <= true_mean) & (true_mean <= high))


bell, skewed = stats.norm(), stats.lognorm(s=1)
on_bell, on_skewed = coverage(bell, 32), coverage(skewed, 32)
print(f"Bell-shaped: {on_bell:.1%}")
print(f"Lognormal:   {on_skewed:.1%}")
