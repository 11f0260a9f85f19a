"""A large network to teach the edge network: DINOv2-small, which knows far more than our data."""

import torch
from torch import Tensor, nn

from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, Scorer, backbone, label_loss
from fsad_edge.views import View

BACKBONE = "vit_small_patch14_reg4_dinov2.lvd142m"
VIEWS = (View("context", 2.2, 126),)
# Early blocks see moire and grain, late ones a phone or a sheet.
READ_BLOCKS = (3, 5, 8, 11)
TUNED_BLOCKS = 2  # tuning more costs time, and forgets what carries to other cameras


class TeacherNetwork(Scorer):
    views = VIEWS

    def __init__(self, pretrained: str | None) -> None:
        super().__init__()
        self.levels = Levels()
        self.backbone = backbone(BACKBONE, pretrained, img_size=VIEWS[0].size).requires_grad_(False)
        self.backbone.blocks[-TUNED_BLOCKS:].requires_grad_(True)
        width = 2 * len(READ_BLOCKS) * self.backbone.num_features
        self.standard = nn.BatchNorm1d(width, momentum=0.03).requires_grad_(False)
        self.dropout = nn.Dropout(0.3)
        self.last = nn.Linear(width, 1)
        nn.init.zeros_(self.last.weight)

    def features(self, *views: Tensor) -> Tensor:
        blocks = self.backbone.forward_intermediates(
            self.levels(views[0]),
            indices=READ_BLOCKS,
            norm=True,
            output_fmt="NLC",
            return_prefix_tokens=True,
            intermediates_only=True,
        )
        parts = [part for patches, tokens in blocks for part in (tokens[:, 0], patches.mean(1))]
        features: Tensor = self.dropout(self.standard(torch.cat(parts, 1).float()))
        return features


def losses(network: TeacherNetwork, batch: Batch) -> dict[str, Tensor]:
    return {"label": label_loss(network.last(network.features(batch["context"])), batch["live"])}
