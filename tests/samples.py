"""The sample pictures, and scenes and models made from nothing else."""

from pathlib import Path

import cv2
import numpy as np
from onnx import TensorProto, helper, numpy_helper

from fsad_edge.export.onnx_file import OPSET, write_model
from fsad_edge.model_file import LIVENESS, Description
from fsad_edge.views import View

ROOT = Path(__file__).parent.parent
PORTRAIT = ROOT / "examples" / "astronaut.jpg"
SIMULATED_SCREEN = ROOT / "examples" / "astronaut-simulated-screen.jpg"
FACE = (178, 64, 92, 114)


def portrait():
    return cv2.imread(str(PORTRAIT))


def head(scale=1.0):
    """The portrait's head and shoulders, 200 pixels square at scale 1."""
    return cv2.resize(portrait()[20:220, 124:324], None, fx=scale, fy=scale)


def side_by_side(*pictures, size=(480, 640)):
    scene, left = np.full((*size, 3), (120, 130, 140), np.uint8), 10
    for picture in pictures:
        height, width = picture.shape[:2]
        scene[40 : 40 + height, left : left + width] = picture
        left += width + 10
    return scene


def mean_graph(scale=1 / 255, shape=("batch", 3, 8, 8)):
    """A graph whose score is the mean of its input, times `scale`."""
    graph = helper.make_graph(
        [
            helper.make_node("ReduceMean", ["face"], ["mean"], axes=[1, 2, 3], keepdims=0),
            helper.make_node("Mul", ["mean", "scale"], ["live_score"]),
        ],
        "mean",
        [helper.make_tensor_value_info("face", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("live_score", TensorProto.FLOAT, ["batch"])],
        [numpy_helper.from_array(np.array(scale, np.float32), "scale")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)])


def write_mean_model(path, graph=None, view=None):
    """A model that calls bright faces live, so that a test can decide each verdict."""
    description = Description(LIVENESS, "mean", 0.4, (view or View("face", 0.8, 8),))
    write_model(graph or mean_graph(), description, path)
    return path
