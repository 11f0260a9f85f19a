"""Putting a lower precision into a graph. Inputs, outputs and the final classifier stay float32."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import onnx

from fsad_edge.export.last_layer import ANCHORS, WEIGHT
from fsad_edge.liveness import Views
from fsad_edge.model_file import FEATURES

QUANTIZED = ["Conv", "Add", "MaxPool", "Relu"]
PERCENTILE = 99.99  # clipping the rarest activations leaves finer steps for all the rest


def converted(model: onnx.ModelProto, precision: str, faces: Sequence[Views]) -> onnx.ModelProto:
    """`faces` set the ranges of INT8's activations."""
    draft = onnx.ModelProto()
    draft.CopyFrom(model)
    if precision == "fp32":
        return draft
    for index, node in enumerate(draft.graph.node):  # both converters know nodes by name
        node.name = f"{node.op_type}.{index}"
    # No node reads the anchors, so the converters would drop or halve them.
    anchors = [tensor for tensor in model.graph.initializer if tensor.name == ANCHORS]
    for tensor in anchors:
        draft.graph.initializer.remove(tensor)
    kept = _final_nodes(draft.graph)
    if not any(node.op_type == "Conv" for node in draft.graph.node):
        raise ValueError(f"this model has no convolutions for {precision} to speed up")
    with _quiet():
        lowered = _halved(draft, kept) if precision == "fp16" else _quantized(draft, kept, faces)
    del lowered.graph.value_info[:], lowered.opset_import[:]
    lowered.graph.initializer.extend(anchors)
    lowered.opset_import.extend(model.opset_import)
    return lowered


def _final_nodes(graph: onnx.GraphProto) -> list[str]:
    """Those from the features on. They cost little, and decide the score's last digits."""
    downstream, names = {FEATURES, WEIGHT}, []
    for node in graph.node:
        if downstream & {*node.input, *node.output}:
            downstream.update(node.output)
            names.append(node.name)
    return names


def _halved(model: onnx.ModelProto, kept: list[str]) -> onnx.ModelProto:
    from onnxruntime.transformers.float16 import convert_float_to_float16
    from onnxruntime.transformers.onnx_model import OnnxModel

    halved = OnnxModel(convert_float_to_float16(model, keep_io_types=True, node_block_list=kept))
    _drop_round_trips(halved.model.graph)
    halved.topological_sort()
    result: onnx.ModelProto = halved.model
    return result


def _drop_round_trips(graph: onnx.GraphProto) -> None:
    """The converter passes every float32 node's result through float16, even to the next one."""

    def casts_to(kind: int) -> dict[str, str]:
        casts = (node for node in graph.node if node.op_type == "Cast")
        return {
            n.output[0]: n.input[0] for n in casts if n.attribute[0].i == kind and "cast" in n.name
        }

    down, up = casts_to(onnx.TensorProto.FLOAT16), casts_to(onnx.TensorProto.FLOAT)
    for node in graph.node:
        if node.output[0] in up and node.input[0] in down:
            node.op_type, node.input[0] = "Identity", down[node.input[0]]
            del node.attribute[:]
    read = {name for node in graph.node for name in node.input}
    for node in [n for n in graph.node if n.output[0] in down and n.output[0] not in read]:
        graph.node.remove(node)


def _quantized(model: onnx.ModelProto, kept: list[str], faces: Sequence[Views]) -> onnx.ModelProto:
    """Symmetric, with float biases, as TensorRT needs it."""
    from onnxruntime import quantization

    class Faces(quantization.CalibrationDataReader):  # type: ignore[misc]
        """One at a time, or the calibrator would keep every activation of them all."""

        def __len__(self) -> int:
            return len(faces)

        def set_range(self, start_index: int, end_index: int) -> None:
            self.remaining = iter(faces[start_index:end_index])

        def get_next(self) -> Views | None:
            return next(self.remaining, None)

    with tempfile.TemporaryDirectory() as folder:
        quantization.quantize_static(
            model,
            out := Path(folder) / "quantized.onnx",
            Faces(),
            op_types_to_quantize=QUANTIZED,
            nodes_to_exclude=kept,
            per_channel=True,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={
                "ActivationSymmetric": True,
                "QuantizeBias": False,
                "CalibPercentile": PERCENTILE,
                "CalibStridedMinMax": 1,
            },
        )
        return onnx.load(out)


@contextmanager
def _quiet() -> Iterator[None]:
    """The converters log advice that does not apply, and print their progress."""
    logging.disable(logging.WARNING)
    try:
        with redirect_stdout(None):
            yield
    finally:
        logging.disable(logging.NOTSET)
