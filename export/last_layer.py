"""The layer of an edge model that turns features into a logit."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from fsad_edge.runtime import ModelError, Network

WEIGHT, BIAS = "last.weight", "last.bias"
# The features of some training examples, which no node reads. They stand for all that a site lacks.
ANCHORS = "last.anchors"

Numbers = NDArray[np.float64]


def add_anchors(model: onnx.ModelProto, features: NDArray[np.float32]) -> None:
    model.graph.initializer.append(numpy_helper.from_array(features.astype(np.float16), ANCHORS))


class LastLayer:
    """`weights` end with the bias, and `anchors` and `features` with a 1 for it."""

    def __init__(self, path: Path) -> None:
        self.model = onnx.load_from_string(path.read_bytes())
        self._tensors = {tensor.name: tensor for tensor in self.model.graph.initializer}
        nodes = [node for node in self.model.graph.node if WEIGHT in node.input]
        if not (nodes and {WEIGHT, BIAS, ANCHORS} <= self._tensors.keys()):
            raise ModelError(
                f"expected a model made by fsad train, got {path}, which has no layer to refit"
            )
        weight, bias, anchors = (
            numpy_helper.to_array(self._tensors[name]) for name in (WEIGHT, BIAS, ANCHORS)
        )
        self.weights: Numbers = np.append(weight, bias).astype(float)
        self.anchors = _with_ones(anchors)
        trunk = onnx.ModelProto()
        trunk.CopyFrom(self.model)
        features = helper.make_tensor_value_info(nodes[0].input[0], TensorProto.FLOAT, None)
        trunk.graph.output[0].CopyFrom(features)
        self.trunk: bytes = trunk.SerializeToString()  # a graph that gives the features
        self._network = Network(self.trunk, str(path))

    def features(self, views: dict[str, NDArray[np.float32]]) -> Numbers:
        return _with_ones(self._network.run(views))

    def set_weights(self, weights: Numbers) -> None:
        for name, values in ((WEIGHT, weights[None, :-1]), (BIAS, weights[-1:])):
            self._tensors[name].CopyFrom(numpy_helper.from_array(values.astype(np.float32), name))


def _with_ones(features: NDArray[np.float32]) -> Numbers:
    return np.column_stack([features, np.ones(len(features))])
