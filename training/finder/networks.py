"""The finder's two networks and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.finders.cascade import REFINER_SIZE
from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, convolution


def proposer() -> nn.Module:
    """For each 8-pixel cell: a logit, the offset to the face's centre, and its log size."""
    head = nn.Conv2d(64, 4, 1)
    assert head.bias is not None
    head.bias.data = torch.tensor([-4.0, 0, 0, 0])  # nearly every cell is background
    return nn.Sequential(
        Levels(),
        convolution(3, 16, stride=2),
        convolution(16, 32, stride=2),
        convolution(32, 32, stride=2),
        convolution(32, 32),
        convolution(32, 32, dilation=2),
        convolution(32, 32),
        convolution(32, 64, kernel=1),
        head,
    )


def refiner() -> nn.Module:
    """A logit, the box (centre offset, log width, log height) and five points."""
    return nn.Sequential(
        Levels(),
        convolution(3, 16, stride=2),
        convolution(16, 32, stride=2),
        convolution(32, 32),
        convolution(32, 64, stride=2),
        convolution(64, 64),
        convolution(64, 96, stride=2),
        nn.Flatten(),
        nn.Linear(96 * (REFINER_SIZE // 16) ** 2, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(inplace=True),
        nn.Linear(128, 15),
    )


def proposer_losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    output = network(batch["image"])
    logits, label = output[:, 0], batch["label"]
    positive, known = label == 1, label >= 0
    faces = positive.sum().clamp(min=1)
    entropy = functional.binary_cross_entropy_with_logits(
        logits, positive.float(), reduction="none"
    )
    # Background counts by how wrong it is, or its easy cells would drown the faces.
    weight = torch.where(positive, 1.0, logits.sigmoid().detach().sqrt()) * known
    error = (output[:, 1:] - batch["box"]).abs().sum(1)
    return {"face": (entropy * weight).sum() / faces, "box": (error * positive).sum() / faces / 2}


def refiner_losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    output, label = network(batch["image"]), batch["label"]
    error = functional.smooth_l1_loss(output[:, 1:], batch["shape"], reduction="none", beta=0.02)
    error = (error * label[:, None]).sum(0) / label.sum().clamp(min=1)
    return {
        "face": 2 * functional.binary_cross_entropy_with_logits(output[:, 0], label),
        "box": error[:4].sum(),
        "points": error[4:].sum() / 2,
    }
