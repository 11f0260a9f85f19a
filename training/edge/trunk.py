"""The pretrained layers with which both branches of the edge network start."""

from torch import Tensor, nn
from torch.nn import functional

from fsad_edge.training.layers import Levels, backbone

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTHS = (32, 32, 96, 64, 96, 96, 96, 96)  # each block's channels


def trunk(pretrained: str | None, blocks: int) -> nn.Sequential:
    """The backbone's first blocks, with its stem in the first."""
    whole = backbone(BACKBONE, pretrained)
    first, *rest = [block for stage in whole.blocks for block in stage][:blocks]
    return nn.Sequential(nn.Sequential(Levels(), whole.conv_stem, whole.bn1, first), *rest)


def means(cells: Tensor) -> Tensor:
    """As pooling, which runtimes do without first undoing their own memory layout."""
    return functional.adaptive_avg_pool2d(cells, 1)
