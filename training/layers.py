"""Layers that the networks share."""

import torch
from torch import Tensor, nn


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
