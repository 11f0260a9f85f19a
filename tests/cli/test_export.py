import onnx
import pytest

from commands import fsad
from fsad_edge import Detector
from fsad_edge.export import conversion
from fsad_edge.export.last_layer import LastLayer
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.odds import logit_of
from trees import people


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return people(tmp_path_factory.mktemp("data"))


@pytest.mark.parametrize(
    ("precision", "kind", "tolerance"),
    [
        ("fp32", onnx.TensorProto.FLOAT, 0),
        ("fp16", onnx.TensorProto.FLOAT16, 0.01),
        ("int8", onnx.TensorProto.INT8, 0.1),
    ],
)
def test_the_precision_lies_in_the_graph(
    tmp_path, data, detector, portrait, precision, kind, tolerance
):
    # In INT8, one face of the whole set crosses the threshold, and the export is refused.
    faces, out = data / "door/live" if precision == "int8" else data, tmp_path / "m.onnx"
    done = fsad("export", "--precision", precision, "--data", faces, "--out", out)
    assert done.exit_code == 0, done.output
    model, exported = onnx.load(out), Detector(out)
    assert [entry.version for entry in model.opset_import] == [17]
    assert {tensor.data_type for tensor in model.graph.initializer if len(tensor.dims) == 4} == {
        kind
    }
    assert (exported.model.precision, exported.threshold) == (precision, detector.threshold)
    expected = detector.check(portrait).live_score
    assert exported.check(portrait).live_score == pytest.approx(expected, abs=tolerance)
    assert (LastLayer(out).weights == LastLayer(DEFAULT_MODEL).weights).all()


def test_a_model_that_got_worse_is_not_written(tmp_path, data, detector, monkeypatch):
    def inverted(model, *_):
        """Mirrored about the threshold, so that every verdict changes."""
        shifts = {"last.weight": 0, "last.bias": 2 * logit_of(detector.threshold)}
        for tensor in model.graph.initializer:
            if tensor.name in shifts:
                mirrored = shifts[tensor.name] - onnx.numpy_helper.to_array(tensor)
                tensor.CopyFrom(onnx.numpy_helper.from_array(mirrored, tensor.name))
        return model

    monkeypatch.setattr(conversion, "converted", inverted)
    (out := tmp_path / "m.onnx").write_text("mine")
    done = fsad("export", "--precision", "int8", "--data", data, "--out", out, "--overwrite")
    assert "verdicts changed  100.00%" in done.output
    assert (done.exit_code, out.read_text()) == (2, "mine")


def test_pictures_need_no_labels(tmp_path, data):
    done = fsad(
        "export", "--precision", "fp16", "--data", data / "door/live", "--out", tmp_path / "m.onnx"
    )
    assert (done.exit_code, "On 15 faces" in done.output, "not checked" in done.output) == (
        0,
        True,
        True,
    )


def test_what_cannot_be_checked_or_gained_is_refused(tmp_path, data, mean_model):
    for arguments, message in (
        ([], "expected --data"),
        (["--data", data / "door/live/p0"], "at least 10 faces"),
        ([mean_model, "--data", data], "no convolutions"),
    ):
        done = fsad("export", "--precision", "fp16", "--out", tmp_path / "m.onnx", *arguments)
        assert (done.exit_code, message in done.output) == (2, True)
