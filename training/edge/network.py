"""The edge network: one branch reads the face's surroundings, another its skin."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, Scorer, backbone, convolution, label_loss
from fsad_edge.views import View

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
VIEWS = (View("context", 2.7, 96, taps=2), View("face", 0.9, 64, taps=2))
# Beside teachers, the weight of the logit learnt from labels, which carries least to new cameras.
LABELS_SAY = 0.25


class EdgeNetwork(nn.Module):
    def __init__(self, pretrained: str | None, teachers: int, hints: int) -> None:
        super().__init__()
        self.context, self.face = _branch(pretrained, blocks=6), _branch(pretrained, blocks=4)
        if pretrained != "none":
            # Edges need no new first layers, and their gradients are a quarter of a step's time.
            self.context[:4].requires_grad_(False)
        self.context_head = nn.Linear(2 * 128, 1)
        self.face_head = nn.Conv2d(128, 1, 1)
        self.joint_head = nn.Sequential(
            nn.Linear(3 * 128, 128), nn.ReLU(), nn.Linear(128, 1 + teachers)
        )
        if hints:
            self.hint_head = nn.Sequential(
                nn.Linear(3 * 128, 384), nn.ReLU(), nn.Linear(384, hints)
            )

    def pooled(self, context: Tensor, face: Tensor) -> tuple[Tensor, Tensor]:
        """Both branches' features as one vector, and the face's before pooling."""
        around, skin = self.context(context), self.face(face)
        # The maximum too, since one stretch of bezel is enough.
        parts = around.mean((2, 3)), around.amax((2, 3)) / 4, skin.mean((2, 3))
        return torch.cat(parts, 1), skin


class EdgeScorer(Scorer):
    """The last layer sums the logits of the labels, the teachers and the skin.

    It sees the context's features too, at first with no weight: they tell more of a site.
    """

    views = VIEWS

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

    def features(self, *views: Tensor) -> Tensor:
        pooled = self.network.pooled(*views)[0]
        return torch.cat([self.network.joint_head[:-1](pooled), pooled], 1)


def losses(network: EdgeNetwork, batch: Batch) -> dict[str, Tensor]:
    """Each branch also answers alone, or the easier cue would leave the other unlearnt.

    Teachers have outputs of their own, so that their mistakes never contradict a label.
    """
    pooled, skin = network.pooled(batch["context"], batch["face"])
    joint = network.joint_head(pooled)
    parts = {
        "both": label_loss(joint[:, :1], batch["live"]),
        "context": label_loss(network.context_head(pooled[:, : 2 * 128]), batch["live"]) / 2,
        "face": label_loss(network.face_head(skin).flatten(1), batch["live"]) / 2,
    }
    if batch["taught"].numel():
        parts["teachers"] = 1.3 * functional.smooth_l1_loss(joint[:, 1:], batch["taught"])
    if batch["hints"].numel():
        parts["hints"] = 3 * functional.mse_loss(network.hint_head(pooled), batch["hints"])
    return parts


def _branch(pretrained: str | None, blocks: int) -> nn.Sequential:
    """The backbone's first two stages, and `blocks` of the six in its third."""
    whole = backbone(BACKBONE, pretrained)
    # The later stages hold nine tenths of the weights, and would see only 3x3 cells.
    first, second, third, *_ = whole.get_submodule("blocks").children()
    stages = first, second, *list(third.children())[:blocks]
    stem = whole.get_submodule("conv_stem"), whole.get_submodule("bn1")
    return nn.Sequential(Levels(), *stem, *stages, convolution(96, 128, kernel=1))
