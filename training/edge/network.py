"""The edge network: one branch reads the face's surroundings, another its skin."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.fitting import Batch
from fsad_edge.training.layers import Levels, Scorer, backbone, convolution, label_loss
from fsad_edge.views import View

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
VIEWS = (View("context", 2.7, 96, taps=2), View("face", 0.9, 64, taps=2))
SKIN_SAY = 2.0  # the weight of the skin's logit, which is all there is when no edge shows


class EdgeNetwork(nn.Module):
    def __init__(self, pretrained: str | None, teachers: int, hints: int) -> None:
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
    """The last layer sums the skin's logit, the foreign teachers' mean, and the network's own.

    Its own is that of the teachers that learnt these same labels, or with none, of the labels.
    It takes any face with no edge around it for live, so beside foreign teachers it can only
    speak against one. The last layer sees the context too, at first with no weight: that tells
    more of a site.
    """

    views = VIEWS

    def __init__(self, network: EdgeNetwork, is_foreign: Sequence[bool]) -> None:
        super().__init__()
        self.network, self.only_against = network, any(is_foreign)
        joint, skin = network.joint_head[-1], network.face_head
        assert isinstance(joint, nn.Linear) and skin.bias is not None
        foreign = torch.tensor([False, *is_foreign]).float()
        own = torch.tensor([all(is_foreign), *(not each for each in is_foreign)]).float()
        foreign, own = foreign / foreign.sum().clamp(min=1), own / own.sum()
        self.own = _linear([own @ joint.weight], own @ joint.bias)
        self.last = _linear(
            [
                foreign @ joint.weight,
                torch.zeros(2 * 128),
                SKIN_SAY * skin.weight.flatten(),
                torch.ones(1),
            ],
            foreign @ joint.bias + SKIN_SAY * skin.bias[0],
        )

    def features(self, *views: Tensor) -> Tensor:
        pooled = self.network.pooled(*views)[0]
        own = self.own(hidden := self.network.joint_head[:-1](pooled))
        return torch.cat([hidden, pooled, own.clamp(max=0) if self.only_against else own], 1)


def _linear(weights: list[Tensor], bias: Tensor) -> nn.Linear:
    layer = nn.Linear(sum(map(len, weights)), 1)
    layer.weight.data, layer.bias.data = torch.cat(weights).detach()[None], bias.detach()[None]
    return layer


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
