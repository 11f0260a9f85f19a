"""Layers that the networks share."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.views import View

SMOOTHING = 0.01  # some labels are wrong


class Scorer(nn.Module):
    """A liveness network as it is exported: features, then one layer that `fsad adapt` refits."""

    views: tuple[View, ...]
    last: nn.Linear

    def features(self, *views: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, *views: Tensor) -> Tensor:
        score: Tensor = self.last(self.features(*views)).sigmoid()
        return score


class Levels(nn.Module):
    """Centres 0..255 levels, inside the graph so that the SDK needs no constants."""

    def forward(self, image: Tensor) -> Tensor:
        if self.training:
            image = image.contiguous(memory_format=torch.channels_last)
        return (image - 116.0) * (1 / 58.0)


def convolution(
    inputs: int, outputs: int, *, stride: int = 1, kernel: int = 3, dilation: int = 1
) -> nn.Sequential:
    """Plain, with ReLU: at widths in multiples of 16 this is the fastest form on CPU runtimes."""
    padding = dilation * (kernel // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.weight.data, layer.bias.data = weight.detach().float(), bias.detach().float()
    return layer


def backbone(name: str, pretrained: str | None, **settings: Any) -> Any:
    """timm's network without its classifier. `pretrained` is as in `Run`."""
    return timm.create_model(
        name,
        pretrained=pretrained != "none",
        pretrained_cfg_overlay={"file": pretrained} if pretrained else None,
        num_classes=0,
        **settings,
    )


def label_loss(logits: Tensor, live: Tensor, weights: Tensor | None = None) -> Tensor:
    """`logits` has a row for each example, all of which must give its label."""
    target = live * (1 - 2 * SMOOTHING) + SMOOTHING
    return functional.binary_cross_entropy_with_logits(
        logits, target[:, None].expand_as(logits), None if weights is None else weights[:, None]
    )
