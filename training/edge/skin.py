"""The edge network's skin branch: a linear fit to the statistics of layers that are never trained.

A face alone shows little but who it is and which camera took it. A network that may change its
layers learns those by heart, and does far worse on other cameras than this.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from fsad_edge.training.edge.trunk import WIDTHS, means, trunk
from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import linear
from fsad_edge.views import View

VIEW = View("face", 0.9, 96, taps=2)
RIDGE = 0.02
COMPONENTS = 48
# In spreads of a component. Unbounded, a strange pattern on the face could outvote a bezel.
REACH = 4.0


class SkinNetwork(nn.Module):
    """It gives a score, then principal components for `fsad adapt` to draw on."""

    def __init__(self, pretrained: str | None) -> None:
        super().__init__()
        self.trunk = trunk(pretrained).eval()

    def statistics(self, face: Tensor) -> Tensor:
        """The mean and the root mean square of each channel of each block."""
        plain, squared = [], []
        for block in self.trunk:
            face = block(face)
            plain.append(means(face))
            squared.append(means(face * face))
        return torch.cat([*plain, torch.cat(squared, 1).sqrt()], 1).flatten(1)

    def forward(self, face: Tensor) -> Tensor:
        summary: Tensor = self.summary(self.statistics(face)).clamp(-REACH, REACH)
        return summary

    @torch.no_grad()
    def fit(self, batches: Iterable[Batch]) -> None:
        """Ridge regression on faces and their labels, in memory that does not grow with them."""
        moments = torch.zeros((2 * sum(WIDTHS) + 2,) * 2, dtype=torch.float64)
        for batch in batches:
            faces, live = batch[VIEW.name], batch["live"]
            statistics = self.statistics(faces.contiguous(memory_format=torch.channels_last))
            target = (live - 0.5) * REACH
            rows = torch.column_stack([statistics, target, torch.ones_like(live)]).double()
            moments.addmm_(rows.T, rows)
        moments /= moments[-1, -1].item()
        mean = moments[-1, :-1]
        covariance = moments[:-1, :-1] - torch.outer(mean, mean)
        spread = covariance.diagonal()[:-1].clamp(min=0).sqrt() + 1e-3
        variances, axes = torch.linalg.eigh(covariance[:-1, :-1] / torch.outer(spread, spread))
        score = axes @ (axes.T @ (covariance[:-1, -1] / spread) / (variances + RIDGE))
        components = (axes / (variances + RIDGE).sqrt())[:, -COMPONENTS:]
        weights = torch.column_stack([score, components]).T / spread
        self.summary = linear(weights, -weights @ mean[:-1])
