"""The edge network: one branch reads the face's surroundings, another its skin."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, convolution
from fsad_edge.views import View

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
VIEWS = (View("context", 2.7, 96, taps=2), View("face", 0.9, 64, taps=2))
SMOOTHING = 0.01  # some labels are wrong
# Beside teachers, the weight of the logit learnt from labels, which carries least to new cameras.
LABELS_SAY = 0.25


class EdgeNetwork(nn.Module):
    """`pretrained` is a file of the backbone's weights, "none", or None for timm's download."""

    def __init__(self, pretrained: str | None, teachers: int) -> None:
        super().__init__()
        self.context, self.face = _branch(pretrained, blocks=6), _branch(pretrained, blocks=2)
        if pretrained != "none":
            # Edges need no new first layers, and their gradients are a quarter of a step's time.
            self.context[:4].requires_grad_(False)
        self.context_head = nn.Linear(2 * 128, 1)
        self.face_head = nn.Conv2d(128, 1, 1)
        self.joint_head = nn.Sequential(
            nn.Linear(3 * 128, 128), nn.ReLU(), nn.Linear(128, 1 + teachers)
        )

    def evidence(self, context: Tensor, face: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: the label's and each teacher's, the context's alone, and each skin patch's."""
        pooled, skin = self.pooled(context, face)
        around = self.context_head(pooled[:, : 2 * 128])[:, 0]
        return self.joint_head(pooled), around, self.face_head(skin).flatten(1)

    def pooled(self, context: Tensor, face: Tensor) -> tuple[Tensor, Tensor]:
        """Both branches' features as one vector, and the face's before pooling."""
        around, skin = self.context(context), self.face(face)
        # The maximum too, since one stretch of bezel is enough.
        parts = around.mean((2, 3)), around.amax((2, 3)) / 4, skin.mean((2, 3))
        return torch.cat(parts, 1), skin


class Scorer(nn.Module):
    """The network as it is exported: features, then one layer that `fsad adapt` can refit.

    That layer sums the logits of the labels, the teachers and the skin. It sees the context's
    features too, at first with no weight: they tell more of a site.
    """

    def __init__(self, network: EdgeNetwork) -> None:
        super().__init__()
        self.network = network
        joint, skin = network.joint_head[-1], network.face_head
        assert isinstance(joint, nn.Linear) and skin.bias is not None
        teachers = joint.out_features - 1
        says = torch.tensor([LABELS_SAY, *[1 / teachers] * teachers] if teachers else [1.0])
        weights = says @ joint.weight, torch.zeros(2 * 128), skin.weight.flatten()
        self.last = nn.Linear(4 * 128, 1)
        self.last.weight.data = torch.cat(weights).detach()[None]
        self.last.bias.data = (says @ joint.bias + skin.bias).detach()

    def features(self, context: Tensor, face: Tensor) -> Tensor:
        pooled = self.network.pooled(context, face)[0]
        return torch.cat([self.network.joint_head[:-1](pooled), pooled], 1)

    def forward(self, context: Tensor, face: Tensor) -> Tensor:
        score: Tensor = self.last(self.features(context, face)).sigmoid()
        return score


def losses(network: EdgeNetwork, batch: Batch) -> dict[str, Tensor]:
    """Each branch also answers alone, or the easier cue would leave the other unlearnt.

    Teachers have outputs of their own, so that their mistakes never contradict a label.
    """
    joint, context, patches = network.evidence(batch["context"], batch["face"])
    target = batch["live"] * (1 - 2 * SMOOTHING) + SMOOTHING
    entropy = functional.binary_cross_entropy_with_logits
    parts = {
        "both": entropy(joint[:, 0], target),
        "context": entropy(context, target) / 2,
        "face": entropy(patches, target[:, None].expand_as(patches)) / 2,
    }
    if (asked := ~batch["taught"].isnan()).any():
        error = functional.smooth_l1_loss(joint[:, 1:][asked], batch["taught"][asked])
        parts["teachers"] = 0.75 * error
    return parts


def _branch(pretrained: str | None, blocks: int) -> nn.Sequential:
    """The backbone's first two stages, and `blocks` of the six in its third."""
    backbone = timm.create_model(
        BACKBONE,
        pretrained=pretrained != "none",
        pretrained_cfg_overlay={"file": pretrained} if pretrained else None,
    )
    # The later stages hold nine tenths of the weights, and would see only 3x3 cells.
    first, second, third, *_ = backbone.get_submodule("blocks").children()
    stages = first, second, *list(third.children())[:blocks]
    stem = backbone.get_submodule("conv_stem"), backbone.get_submodule("bn1")
    return nn.Sequential(Levels(), *stem, *stages, convolution(96, 128, kernel=1))
