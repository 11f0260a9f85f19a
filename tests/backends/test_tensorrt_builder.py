"""Real builds. TensorRT-RTX needs no GPU for them."""

import sys
from functools import cache

import numpy as np
import onnx
import pytest

from fsad_edge import Frame, ModelError
from fsad_edge.backends.tensorrt.engines import batch_shapes, build_engine
from fsad_edge.backends.tensorrt.network import split
from fsad_edge.export.graphs import Graph
from fsad_edge.export.precision import converted
from fsad_edge.finders.cascade import DEFAULT_FINDER, PROPOSER_FILE, REFINER_FILE
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.model_file import PRECISIONS
from fsad_edge.ops import crop_tensor
from fsad_edge.runtime import Network
from samples import portrait

pytest.importorskip("tensorrt_rtx_libs", reason="needs TensorRT-RTX, from the dev extra")
trt = pytest.importorskip("tensorrt_rtx_bindings")

FILES = {
    "liveness": DEFAULT_MODEL,
    "proposer": DEFAULT_FINDER / PROPOSER_FILE,
    "refiner": DEFAULT_FINDER / REFINER_FILE,
}


@pytest.fixture(autouse=True)
def builder(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorrt", trt)


@cache
def graph_of(name):
    if name in FILES:
        return onnx.load(FILES[name])
    pytest.importorskip("timm", reason="needs the train extra")
    from fsad_edge.training.plain_networks import PlainNetwork
    from fsad_edge.training.to_onnx import trace

    return trace(PlainNetwork(name, None, "none"), {"face": 224}, "live_score")


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("name", [*FILES, "resnet18"])
def test_builds(name, precision):
    inputs = Network(graph_of(name).SerializeToString(), name).inputs
    if name == "proposer":
        inputs = {"image": [1, 3, 72, 96]}
    face = {
        key: crop_tensor(Frame(portrait()), None, shape[:1:-1])[None]
        for key, shape in inputs.items()
    }
    backbone, _ = split(converted(graph_of(name), precision, [face]).SerializeToString())
    assert len(build_engine(backbone, name, batch_shapes(inputs, name), precision)) > 50_000


def test_an_operator_that_it_lacks_is_named():
    graph = Graph()
    graph.add("DFT", graph.input("x", [1, 8, 1]), np.array(8), name="y")
    with pytest.raises(ModelError, match="TensorRT cannot read m"):
        build_engine(graph.model("y", [1, 8, 2]).SerializeToString(), "m", {}, "fp32")
