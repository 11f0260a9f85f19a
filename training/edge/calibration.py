"""Scaling the scores and choosing the threshold, on captures left out of the fit."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from fsad_edge.training.arrays import Example, Floats
from fsad_edge.training.layers import Scorer, label_loss
from fsad_edge.training.scorers import features_of

log = logging.getLogger(__name__)

THRESHOLDS = np.arange(50, 91) / 100
MOST_ACCEPTED = 0.03


def calibrate(scorer: Scorer, examples: Iterable[Example]) -> Floats:
    """Platt scaling, which gives the attacks' new scores.

    Clean captures are often separable, so these examples are varied as in training.
    """
    features, live = map(torch.cat, zip(*features_of(scorer, examples), strict=True))
    logit = scorer.last(features).detach()
    # The slope is fitted as its logarithm: a score must always rise with liveness.
    line = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([line], lr=0.03)
    for _ in range(300):
        optimizer.zero_grad()
        torch.autograd.backward(label_loss(logit * line[0].exp() + line[1], live))
        optimizer.step()
    slope, offset = line[0].exp().item(), line[1].item()
    scorer.last.weight.data *= slope
    scorer.last.bias.data = scorer.last.bias.data * slope + offset
    attacks: Floats = scorer.last(features[live == 0]).detach().sigmoid()[:, 0].numpy()
    return attacks


def choose_threshold(live: Sequence[Floats], attacks: Floats) -> float:
    """The lowest at which `attacks` pass no more often than live faces fail, nor than 3%.

    Each camera of `live` weighs the same. The live faces are as captured and the attacks at their
    hardest: visitors behave as the captures do, and attackers do not.
    """
    rejected = np.mean([np.mean(scores[:, None] < THRESHOLDS, axis=0) for scores in live], axis=0)
    accepted = np.mean(attacks[:, None] >= THRESHOLDS, axis=0)
    if accepted[-1] > MOST_ACCEPTED:
        log.warning("%.0f%% of hard attacks pass even the highest threshold", 100 * accepted[-1])
    is_safe = accepted <= np.minimum(rejected, MOST_ACCEPTED)
    return float(min(THRESHOLDS[is_safe], default=THRESHOLDS[-1]))
