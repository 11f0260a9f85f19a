"""Exact (Clopper-Pearson) bounds on a rate."""

import math

import numpy as np


def chance_of_at_most(events: int, trials: int, rate: float) -> float:
    counts = np.arange(events + 1)
    log_ways = np.cumsum(np.log(np.append(1, (trials - counts[1:] + 1) / counts[1:])))
    return float(
        np.exp(log_ways + counts * math.log(rate) + (trials - counts) * math.log1p(-rate)).sum()
    )


def upper_bound(events: int, trials: int, risk: float) -> float:
    """The true rate is higher with a chance of at most `risk`."""
    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        is_plausible = chance_of_at_most(events, trials, middle) > risk
        low, high = (middle, high) if is_plausible else (low, middle)
    return high


def interval(events: int, trials: int) -> tuple[float, float]:
    """At 90%, so that each end holds with 95% confidence."""
    return 1 - upper_bound(trials - events, trials, 0.05), upper_bound(events, trials, 0.05)
