"""Tracing a PyTorch network into ONNX."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import nn

from fsad_edge.export.onnx_file import OPSET


def trace(
    network: nn.Module, inputs: Mapping[str, int], output: str, *, any_size: bool = False
) -> onnx.ModelProto:
    """`inputs` gives the name and side of each square RGB input. The batch size stays free."""
    axes = {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
    output_axes = {0: "batch", 2: "rows", 3: "columns"} if any_size else axes
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter starts at opset 18, which TensorRT 8.6 cannot read.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", "Converting a tensor")  # timm's checks on fixed sizes
        torch.onnx.export(
            network.cpu().eval(),
            tuple(torch.zeros(1, 3, side, side) for side in inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[output],
            dynamic_axes={**dict.fromkeys(inputs, axes), output: output_axes},
            opset_version=OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
