"""The edge network's skin branch: a linear fit to the statistics of layers that are never trained.

A face alone shows little but who it is and which camera took it. A network that may change its
layers learns those by heart, and does far worse on other cameras than this.
"""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor, nn
from torchvision.models.feature_extraction import create_feature_extractor

from fsad_edge.training.arrays import Example, Random
from fsad_edge.training.edge.trunk import means, trunk
from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import linear
from fsad_edge.training.sampling import evened
from fsad_edge.views import View

VIEW = View("face", 0.9, 80, taps=2)
BLOCKS = 7  # later ones add little, and the tenth's squares overflow FP16
# The last three blocks are also read inside, where they are twice as wide.
READ_LAYERS = [*map(str, range(BLOCKS)), "4.dw_mid", "5.dw_mid", "6.dw_mid"]
RIDGE = 0.005
# Pale, smooth skin resembles a print or a screen, so a free fit doubts some groups more.
# A difference between groups' mean scores costs this many times as much as an error.
PARITY = 30
COMPONENTS = 48
# In spreads of a component. Unbounded, a strange pattern on the face could outvote a bezel.
REACH = 4.0
WHITE, WHITE_SHARES = 240, (0.01, 0.05, 0.15, 0.3, 0.5)  # bounds on how much of a face is blown out
MIDDLE = slice(15, -15)  # of the view: skin and no background


def evenly_blown(examples: Iterable[Example], random: Random) -> Iterator[Example]:
    """Most blown-out faces are on screens, and a fit that learnt so would fail in bright light."""
    cued = (
        (each, float((each[VIEW.name][:, MIDDLE, MIDDLE] > WHITE).mean()), bool(each["live"]))
        for each in examples
    )
    return evened(cued, WHITE_SHARES, random)


class SkinNetwork(nn.Module):
    """It gives a score, then principal components for `fsad adapt` to draw on."""

    def __init__(self, pretrained: str | None) -> None:
        super().__init__()
        self.layers = create_feature_extractor(
            trunk(pretrained, BLOCKS), READ_LAYERS, suppress_diff_warning=True
        ).eval()

    def statistics(self, face: Tensor) -> Tensor:
        """The mean and the root mean square of each channel of each layer."""
        layers = self.layers(face).values()
        squares = torch.cat([means(cells * cells) for cells in layers], 1)
        return torch.cat([*map(means, layers), squares.sqrt()], 1).flatten(1)

    def forward(self, face: Tensor) -> Tensor:
        summary: Tensor = self.summary(self.statistics(face)).clamp(-REACH, REACH)
        return summary

    @torch.no_grad()
    def fit(self, batches: Iterable[Batch], groups: Iterable[Iterable[Batch]] = ()) -> None:
        """Ridge regression on faces and their labels, in memory that does not grow with them.

        The faces of `groups` join the others, and each group is held to the same mean score.
        """
        moments, group_means = self._moments(batches), []
        for group in map(self._moments, groups):
            moments += group
            group_means.append(group[-1, :-2] / group[-1, -1])
        moments /= moments[-1, -1].item()
        mean = moments[-1, :-1]
        covariance = moments[:-1, :-1] - torch.outer(mean, mean)
        spread = covariance.diagonal()[:-1].clamp(min=0).sqrt() + 1e-3
        penalised = covariance[:-1, :-1] / torch.outer(spread, spread)
        penalised += RIDGE * torch.eye(len(spread))
        variances, axes = torch.linalg.eigh(penalised)
        components = (axes / variances.sqrt())[:, -COMPONENTS:]
        if group_means:
            penalised += PARITY * (torch.stack(group_means) / spread).T.cov(correction=0)
        score = torch.linalg.solve(penalised, covariance[:-1, -1] / spread)
        weights = torch.column_stack([score, components]).T / spread
        self.summary = linear(weights, -weights @ mean[:-1])

    def _moments(self, batches: Iterable[Batch]) -> Tensor:
        """Summed products of each face's statistics, its target and a one."""
        width = self.statistics(torch.zeros(1, 3, VIEW.size, VIEW.size)).shape[1]
        moments = torch.zeros((width + 2,) * 2, dtype=torch.float64)
        for batch in batches:
            faces, live = batch[VIEW.name].float(), batch["live"]
            statistics = self.statistics(faces.contiguous(memory_format=torch.channels_last))
            target = (live - 0.5) * REACH
            rows = torch.column_stack([statistics, target, torch.ones_like(live)]).double()
            moments.addmm_(rows.T, rows)
        return moments
