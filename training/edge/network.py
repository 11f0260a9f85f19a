"""The edge network: one branch reads the face's surroundings, another its skin."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, convolution
from fsad_edge.views import View

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
VIEWS = (View("context", 2.7, 96, taps=3), View("face", 1.1, 80, taps=3))
SMOOTHING = 0.02  # some labels are wrong


class EdgeNetwork(nn.Module):
    """`pretrained` is a file of the backbone's weights, "none", or None for timm's download."""

    calibration: Tensor

    def __init__(self, pretrained: str | None) -> None:
        super().__init__()
        self.context, self.face = _branch(pretrained), _branch(pretrained)
        self.context_head = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * 128, 1))
        self.face_head = nn.Conv2d(128, 1, 1)
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    def evidence(self, context: Tensor, face: Tensor) -> tuple[Tensor, Tensor]:
        """The context's logit, and a logit for each patch of the face."""
        features = self.context(context)
        # The maximum too, since one stretch of bezel is enough.
        pooled = torch.cat([features.mean((2, 3)), features.amax((2, 3)) / 4], 1)
        return self.context_head(pooled)[:, 0], self.face_head(self.face(face)).flatten(1)

    def logit(self, context: Tensor, face: Tensor) -> Tensor:
        return _combined(*self.evidence(context, face))

    def forward(self, context: Tensor, face: Tensor) -> Tensor:
        return (self.logit(context, face) * self.calibration[0] + self.calibration[1]).sigmoid()


def losses(network: EdgeNetwork, batch: Batch) -> dict[str, Tensor]:
    """Each branch also answers alone, or the easier cue would leave the other unlearnt."""
    context, patches = network.evidence(batch["context"], batch["face"])
    target = batch["live"] * (1 - 2 * SMOOTHING) + SMOOTHING
    entropy = functional.binary_cross_entropy_with_logits
    return {
        "both": entropy(_combined(context, patches), target),
        "context": entropy(context, target),
        "face": entropy(patches, target[:, None].expand_as(patches)),
    }


def _combined(context: Tensor, patches: Tensor) -> Tensor:
    return 0.7 * (context + patches.mean(1))


def _branch(pretrained: str | None) -> nn.Sequential:
    backbone = timm.create_model(
        BACKBONE,
        pretrained=pretrained != "none",
        pretrained_cfg_overlay={"file": pretrained} if pretrained else None,
    )
    # The later stages hold nine tenths of the weights, and would see only 3x3 cells.
    stages = list(backbone.get_submodule("blocks").children())[:3]
    stem = backbone.get_submodule("conv_stem"), backbone.get_submodule("bn1")
    return nn.Sequential(Levels(), *stem, *stages, convolution(96, 128, kernel=1))
