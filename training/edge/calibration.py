"""Scaling scores on captures left out of the fit, so that 0.5 is the balanced threshold."""

from itertools import islice

import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import default_collate

from fsad_edge.training.edge.examples import Material
from fsad_edge.training.edge.network import SMOOTHING, EdgeNetwork

BATCH_SIZE = 50


def calibrate(network: EdgeNetwork, held_out: Material, batches: int, seed: int) -> None:
    """Platt scaling. Clean captures are often separable, so these are varied as in training."""
    examples = held_out.examples(np.random.default_rng(seed))
    logits, labels = [], []
    with torch.no_grad():
        for _ in range(batches):
            batch = default_collate(list(islice(examples, BATCH_SIZE)))
            logits.append(network.logit(batch["context"], batch["face"]))
            labels.append(batch["live"])
    logit, target = torch.cat(logits), torch.cat(labels) * (1 - 2 * SMOOTHING) + SMOOTHING
    # The slope is fitted as its logarithm: a score must always rise with liveness.
    line = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([line], lr=0.03)
    for _ in range(300):
        optimizer.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(logit * line[0].exp() + line[1], target)
        torch.autograd.backward(loss)
        optimizer.step()
    network.calibration.copy_(torch.stack([line[0].exp(), line[1]]).detach())
