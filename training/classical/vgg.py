"""VGG16's convolutions, as ImageNet left them, on each colour space in turn."""

from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn

from fsad_edge.training.layers import Levels, backbone
from fsad_edge.training.run import Run
from fsad_edge.training.to_onnx import trace
from fsad_edge.views import View

BACKBONE = "vgg16.tv_in1k"
WIDTH = 512


class _Pooled(nn.Module):
    def __init__(self, pretrained: str | None) -> None:
        super().__init__()
        self.layers = nn.Sequential(Levels(), backbone(BACKBONE, pretrained).features)

    def forward(self, *views: Tensor) -> Tensor:
        return torch.cat([self.layers(view).mean((2, 3)) for view in views], 1)


def vgg_graph(views: Sequence[View], run: Run, output: str) -> onnx.ModelProto:
    torch.manual_seed(run.seed)
    return trace(_Pooled(run.pretrained), {view.name: view.size for view in views}, output)
