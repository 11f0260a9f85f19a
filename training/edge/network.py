"""The edge network's context branch, which learns from the labels and the teachers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.edge.examples import Kind
from fsad_edge.training.edge.trunk import WIDTHS, means, trunk
from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import convolution, label_loss, linear
from fsad_edge.views import View

VIEW = View("context", 2.5, 96, taps=2)
BLOCKS, CHANNELS = 8, 128
READ_BLOCKS = (1, 3, 4, 6, 7)  # early ones keep colour and grain, which the last has let go
# At the full rate the trunk forgets what ImageNet taught it, which is what carries to new cameras.
# A large teacher's hints teach it much the same, so with those it may go faster.
LEARNING_RATE, TRUNK_PACE, HINTED_TRUNK_PACE = 1.5e-3, 0.1, 0.3
# The label is guessed three times, each with its own weights on the kinds of example. At most "all"
# is scored: the others make the shared layers look for more than an edge.
GUESSES: dict[str, dict[Kind, float]] = {
    "captured": {Kind.LIVE: 1, Kind.CAPTURED: 2},
    "all": dict.fromkeys(Kind, 1.5),
    "edgeless": {Kind.LIVE: 0.5, Kind.EDGELESS: 3},
}
TEACHER_WEIGHT, HINT_WEIGHT = 1.3, 24
# A foreign teacher doubts some groups' live faces more than others'. Its logits for live faces
# are moved this far to their mean, so that its copy does not inherit that.
LEVELLING = 0.5


class ContextNetwork(nn.Module):
    """Its logits are `GUESSES`, then a copy of each teacher's."""

    def __init__(self, pretrained: str | None, is_foreign: Sequence[bool], hints: int) -> None:
        super().__init__()
        self.is_foreign = is_foreign
        self.trunk = trunk(pretrained, BLOCKS)
        self.top = convolution(WIDTHS[BLOCKS - 1], CHANNELS, kernel=1)
        if pretrained != "none":
            # Edges need no new first layers, and their gradients are a quarter of a step's time.
            self.trunk[:2].requires_grad_(False)
        width = 2 * CHANNELS + sum(WIDTHS[index] for index in READ_BLOCKS)
        self.standard = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.1))
        self.hidden = nn.Sequential(nn.Linear(width, CHANNELS), nn.ReLU())
        self.logits = nn.Linear(CHANNELS, len(GUESSES) + len(is_foreign))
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

    @torch.no_grad()
    def fold(self) -> None:
        """Once fitted, standardise within the hidden layer: runtimes are slow at it on its own."""
        norm: Any = self.standard[0]
        layer: Any = self.hidden[0]
        weight = layer.weight * norm.weight / (norm.running_var + norm.eps).sqrt()
        self.hidden[0] = linear(weight, layer(norm.bias) - weight @ norm.running_mean)
        self.standard = nn.Sequential()


def losses(network: ContextNetwork, batch: Batch) -> dict[str, Tensor]:
    """Teachers have outputs of their own, so that their mistakes never contradict a label."""
    pooled = network(batch[VIEW.name])
    logits = network.logits(network.hidden(pooled))
    parts = {}
    for index, (name, by_kind) in enumerate(GUESSES.items()):
        weights = batch["live"].new_tensor([by_kind.get(kind, 0) for kind in Kind])
        parts[name] = label_loss(logits[:, [index]], batch["live"], weights[batch["kind"].long()])
    if batch["taught"].numel():
        copies = logits[:, len(GUESSES) :]
        taught = levelled(batch["taught"], batch["live"][:, None], network.is_foreign)
        parts["teachers"] = TEACHER_WEIGHT * functional.smooth_l1_loss(copies, taught)
    if batch["hints"].numel():
        parts["hints"] = HINT_WEIGHT * functional.mse_loss(network.hints(pooled), batch["hints"])
    return parts


def levelled(taught: Tensor, live: Tensor, is_foreign: Sequence[bool]) -> Tensor:
    usual = (taught * live).sum(0) / live.sum().clamp(min=1)
    return torch.lerp(taught, usual, LEVELLING * live * live.new_tensor(is_foreign))
