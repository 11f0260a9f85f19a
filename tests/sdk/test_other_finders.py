import sys
from importlib.util import find_spec

import numpy as np
import onnx
import pytest

from fsad_edge import Detector, Frame, ModelError, boxes
from fsad_edge.export.graphs import Graph
from fsad_edge.finders import open_finder
from fsad_edge.finders.yunet import HEADS
from samples import FACE
from videos import filmed


@pytest.mark.parametrize("name", ["mtcnn", "dlib"])
def test_packaged_finders_serve_checks_and_streams(name, portrait):
    if not find_spec(name):
        pytest.skip(f"needs the {name} extra")
    detector = Detector(finder=name)
    result, stream = detector.check(portrait), detector.stream()
    assert result.is_live
    assert boxes.overlap(result.box, FACE) > 0.6
    assert [stream.check(frame, index / 30) for index, frame in enumerate(filmed(portrait, 8))][-1]
    assert detector.check(portrait[:2]).verdict == "no_face"


@pytest.mark.parametrize("name", ["mtcnn", "dlib"])
def test_a_missing_package_is_named(name, monkeypatch):
    monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ValueError, match=f'pip install "{name}'):
        Detector(finder=name)


def write_yunet(path, side):
    """One that always sees a face 32 by 48 pixels in the stride-16 cell of row 2 and column 3."""
    graph, outputs = Graph(), []
    graph.input("input", [1, 3, side, side])
    for name in HEADS:
        head, stride = name.split("_")
        columns = side // int(stride)
        cell = {
            "cls": [0.9],
            "obj": [0.9],
            "bbox": [0.5, 0, np.log(2), np.log(3)],
            "kps": [1] * 10,
        }[head]
        values = np.zeros((1, columns**2, len(cell)), np.float32)
        if stride == "16":
            values[0, 2 * columns + 3] = cell
        graph.add("Identity", values, name=name)
        outputs.append(
            onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, values.shape)
        )
    graph.proto.output.extend(outputs[:-1])
    onnx.save(graph.model(HEADS[-1], values.shape), path)
    return path


@pytest.mark.parametrize(("side", "scale"), [(320, 4), (128, 5)])
def test_yunet_cells_become_boxes_in_the_frame(tmp_path, side, scale):
    (face,) = open_finder(write_yunet(tmp_path / "yunet.onnx", side)).find(
        Frame(np.zeros((480, 640), "u1"))
    )
    assert face.box == pytest.approx(np.array([40, 8, 32, 48]) * scale)
    assert face.points[0] == pytest.approx((64 * scale, 48 * scale))


def test_another_onnx_file_is_not_taken_for_yunet(mean_model):
    with pytest.raises(ModelError, match="or a YuNet file"):
        Detector(finder=mean_model)
