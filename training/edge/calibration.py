"""Scaling the scores and choosing the threshold, on captures left out of the fit."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import default_collate

from fsad_edge.frame import Box, Frame
from fsad_edge.training.arrays import Floats, read_bgr
from fsad_edge.training.edge.examples import Material, Sources
from fsad_edge.training.edge.network import SMOOTHING, VIEWS, Scorer

BATCH_SIZE = 50
THRESHOLDS = np.arange(50, 91) / 100
MAX_BPCER = 0.03


@torch.no_grad()
def sample_features(
    scorer: Scorer, material: Material, batches: int, seed: int
) -> tuple[Tensor, Tensor]:
    """The features of examples, and whether each is live."""
    examples = material.examples(np.random.default_rng(seed))
    features, labels = [], []
    for _ in range(batches):
        batch = default_collate(list(islice(examples, BATCH_SIZE)))
        features.append(scorer.features(batch["context"], batch["face"]))
        labels.append(batch["live"])
    return torch.cat(features), torch.cat(labels)


def calibrate(scorer: Scorer, held_out: Material, batches: int, seed: int) -> None:
    """Platt scaling. Clean captures are often separable, so these are varied as in training."""
    features, live = sample_features(scorer, held_out, batches, seed)
    logit, target = scorer.last(features).detach()[:, 0], live * (1 - 2 * SMOOTHING) + SMOOTHING
    # The slope is fitted as its logarithm: a score must always rise with liveness.
    line = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([line], lr=0.03)
    for _ in range(300):
        optimizer.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(logit * line[0].exp() + line[1], target)
        torch.autograd.backward(loss)
        optimizer.step()
    slope, offset = line[0].exp().item(), line[1].item()
    scorer.last.weight.data *= slope
    scorer.last.bias.data = scorer.last.bias.data * slope + offset


@torch.no_grad()
def scores_by_camera(scorer: Scorer, cameras: Sources) -> list[Floats]:
    """Of the frames as they are."""

    def score(path: Path, face: Box) -> float:
        frame = Frame(read_bgr(path))
        return float(scorer(*(torch.from_numpy(view.sample(frame, face)[None]) for view in VIEWS)))

    return [np.array([score(*item) for item in camera]) for camera in cameras]


def rejected(cameras: Sequence[Floats], threshold: float) -> float:
    """Each camera weighs the same."""
    return float(np.mean([np.mean(scores < threshold) for scores in cameras]))


def choose_threshold(live: Sequence[Floats]) -> float:
    """The strictest that live faces can bear: no held-out set shows what attackers will bring."""
    bearable = [t for t in THRESHOLDS.tolist() if rejected(live, t) <= MAX_BPCER]
    return float(max(bearable, default=THRESHOLDS[0]))
