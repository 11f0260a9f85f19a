"""Between scores and logits."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def logit_of(score: float) -> float:
    """Finite at 0 and 1 too."""
    return math.log((score + 1e-9) / (1 - score + 1e-9))


def score_of(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def scores_of(logits: NDArray[Any]) -> NDArray[Any]:
    scores: NDArray[Any] = 0.5 + 0.5 * np.tanh(logits / 2)
    return scores
