"""The edge network's context branch, which learns from the labels and the teachers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.edge.trunk import WIDTHS, means, trunk
from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import convolution, label_loss
from fsad_edge.views import View

VIEW = View("context", 2.5, 112, taps=2)
CHANNELS = 128
READ_BLOCKS = (1, 3, 4, 5, 6)  # early ones keep colour and grain, which the last has let go
# At the full rate the trunk forgets what ImageNet taught it, which is what carries to new cameras.
TRUNK_PACE = 0.15


class ContextNetwork(nn.Module):
    def __init__(self, pretrained: str | None, teachers: int, hints: int) -> None:
        super().__init__()
        self.trunk, self.top = trunk(pretrained), convolution(WIDTHS[-1], CHANNELS, kernel=1)
        if pretrained != "none":
            # Edges need no new first layers, and their gradients are a quarter of a step's time.
            self.trunk[:2].requires_grad_(False)
        width = 2 * CHANNELS + sum(WIDTHS[index] for index in READ_BLOCKS)
        self.standard = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.1))
        self.hidden = nn.Sequential(nn.Linear(width, CHANNELS), nn.ReLU())
        self.logits = nn.Linear(CHANNELS, 1 + teachers)
        if hints:
            self.hints = nn.Sequential(
                nn.Linear(width, 3 * CHANNELS), nn.ReLU(), nn.Linear(3 * CHANNELS, hints)
            )

    def forward(self, cells: Tensor) -> Tensor:
        parts = []
        for index, block in enumerate(self.trunk):
            cells = block(cells)
            if index in READ_BLOCKS:
                parts.append(means(cells))
        cells = self.top(cells)
        # The maximum too, since one stretch of bezel is enough.
        parts += [means(cells), cells.amax((2, 3), keepdim=True)]
        pooled: Tensor = self.standard(torch.cat(parts, 1).flatten(1))
        return pooled


def losses(network: ContextNetwork, batch: Batch) -> dict[str, Tensor]:
    """Teachers have outputs of their own, so that their mistakes never contradict a label."""
    pooled = network(batch[VIEW.name])
    logits = network.logits(network.hidden(pooled))
    parts = {"label": 1.5 * label_loss(logits[:, :1], batch["live"])}
    if batch["taught"].numel():
        parts["teachers"] = 1.3 * functional.smooth_l1_loss(logits[:, 1:], batch["taught"])
    if batch["hints"].numel():
        parts["hints"] = 3 * functional.mse_loss(network.hints(pooled), batch["hints"])
    return parts
