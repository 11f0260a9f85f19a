"""Input past a limit is refused at once, and a model file can reach nothing but its own bytes."""

import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper
from PIL import Image

from fsad_edge import Detector, ModelError, model_file
from fsad_edge.export.graphs import Graph
from fsad_edge.export.onnx_file import model_bytes
from fsad_edge.graph_check import check_graph
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.views import View
from samples import PORTRAIT, head, mean_graph, write_mean_model

DESCRIPTION = model_file.Description("liveness", "mean", 0.4, (View("face", 0.8, 8),))
capped = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def refusal(code):
    """The last line of `code`'s error, which must come in 20 s of CPU and with 500 MB touched."""
    script = f"""
import atexit, re, resource
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (2**33, 2**33))
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
import numpy as np
from fsad_edge import Detector
{code}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, int(done.stdout) < 500_000) == (1, True), done
    return done.stderr.strip().splitlines()[-1]


def unchecked(path, model):
    """With a right description and checksum, as an attacker would write it."""
    described = onnx.load_from_string(model_bytes(mean_graph(), DESCRIPTION))
    described.graph.CopyFrom(model.graph)
    described.functions.extend(model.functions)
    path.write_bytes(model_file.with_checksum(described.SerializeToString()))
    return path


@capped
def test_a_picture_that_claims_ten_gigapixels(tmp_path):
    Image.new("L", (1, 1)).save(buffer := io.BytesIO(), "PNG")
    data = bytearray(buffer.getvalue())
    data[16:24] = struct.pack(">II", 100_000, 100_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (path := tmp_path / "bomb.png").write_bytes(data)
    assert "is too large" in refusal(f"Detector().check({str(path)!r})")


@capped
def test_an_array_past_the_longest_side():
    code = "Detector().check(np.broadcast_to(np.uint8(9), (32769, 32769, 3)))"
    assert "at most 32768 pixels a side" in refusal(code)


@capped
def test_a_crowd_past_the_most_faces(tmp_path):
    Image.fromarray(np.tile(head(0.6)[15:105, 20:100, ::-1], (18, 18, 1))).save(
        path := tmp_path / "crowd.bmp"
    )
    assert "at most 256 faces" in refusal(f"Detector(min_face=0.02).check_all({str(path)!r})")


@capped
def test_a_model_past_the_largest_size_or_with_no_end(tmp_path):
    with (path := tmp_path / "large.onnx").open("wb") as file:
        file.truncate(model_file.MAX_BYTES + 1)
    assert "at most 1 GiB" in refusal(f"Detector({str(path)!r})")
    assert "not a plain file" in refusal("Detector('/dev/zero')")


@capped
@pytest.mark.parametrize("device", ["cpu", "openvino"])
@pytest.mark.parametrize("operator", ["Expand", "Add", "Tile"])
def test_a_small_graph_that_asks_for_gigabytes(tmp_path, operator, device):
    graph = Graph(mean_graph())
    column = np.ones((40_000, 1))
    operand = {"Expand": [40_000, 40_000], "Add": column.T, "Tile": [1, 40_000]}[operator]
    mean = graph.add("ReduceMean", graph.add(operator, column, operand), keepdims=0)
    path = unchecked(
        tmp_path / "m.onnx", graph.model(graph.add("Mul", mean, "live_score"), ["batch"])
    )
    assert "failed to run" in refusal(f"Detector({str(path)!r}, device={device!r})")


@pytest.mark.parametrize("place", ["initializer", "attribute"])
def test_weights_in_another_file_are_not_read(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret").write_bytes(struct.pack("f", 1 / 255))
    model = mean_graph()
    (scale,) = model.graph.initializer
    onnx.external_data_helper.set_external_data(scale, "secret")
    scale.ClearField("raw_data")
    if place == "attribute":
        model.graph.node.insert(0, helper.make_node("Constant", [], ["scale"], value=scale))
        del model.graph.initializer[:]
    with pytest.raises(ModelError, match="weights in other files"):
        Detector(unchecked(tmp_path / "m.onnx", model))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.graph.node.append(helper.make_node("Loop", [], ["x"], body=m.graph)), "loops"),
        (
            lambda m: m.graph.node.append(
                helper.make_node("EPContext", [], ["x"], domain="com.microsoft")
            ),
            "custom",
        ),
        (
            lambda m: m.graph.initializer.append(
                TensorProto(name="x", data_type=1, dims=[2**20] * 2)
            ),
            "larger than its data",
        ),
        (lambda m: m.graph.sparse_initializer.add(dims=[2**40]), "sparse"),
        (lambda m: m.functions.add(name="f"), "functions"),
    ],
)
def test_graphs_with_no_bounds_are_refused(tmp_path, change, message):
    change(model := mean_graph())
    with pytest.raises(ModelError, match=message):
        Detector(unchecked(tmp_path / "m.onnx", model))


def test_constants_are_folded_only_where_no_node_computes_on_them():
    def is_foldable(*node):
        graph = Graph(mean_graph())
        return check_graph(graph.model(graph.add(*node), []).SerializeToString())

    assert check_graph(DEFAULT_MODEL.read_bytes())
    assert is_foldable("Add", "mean", 1.0)
    assert not is_foldable("Add", "scale", 1.0)
    assert not is_foldable("Shape", "mean")


def test_an_honest_graph_written_the_same_way_loads(tmp_path):
    twins = unchecked(tmp_path / "a.onnx", mean_graph()), write_mean_model(tmp_path / "b.onnx")
    assert Detector(twins[0]).check(PORTRAIT) == Detector(twins[1]).check(PORTRAIT)
