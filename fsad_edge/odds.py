"""Between scores and logits."""

import math


def logit_of(score: float) -> float:
    """Finite at 0 and 1 too."""
    return math.log((score + 1e-9) / (1 - score + 1e-9))


def score_of(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
