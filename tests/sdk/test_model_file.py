import json

import numpy as np
import onnx
import pytest

from fsad_edge import Detector, Frame, ModelError, model_file, ops
from fsad_edge.finders.cascade import DEFAULT_FINDER, REFINER_FILE
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.views import Lbp, View
from samples import FACE, PORTRAIT, mean_graph, write_mean_model


def rewrite(path, change):
    model = onnx.load(path)
    entry = next(p for p in model.metadata_props if p.key == model_file.DESCRIPTION_KEY)
    entry.value = json.dumps(change(json.loads(entry.value)))
    path.write_bytes(model_file.with_checksum(model.SerializeToString()))


def test_model_runs_by_its_description(tmp_path, portrait):
    view = View("face", 2, 8, "hsv")
    detector = Detector(write_mean_model(tmp_path / "hsv.onnx", view=view))
    assert detector.model.views == (view,)
    expected = ops.crop(portrait, (150, 50, 200, 200), (8, 8), "hsv").mean() / 255
    assert detector.check(portrait, (200, 100, 100, 100)).live_score == pytest.approx(expected)


def test_lbp_view_gives_shares(tmp_path, portrait):
    view = View("face", 1, 32, "ycrcb", lbp=Lbp(grid=(2, 2)))
    assert view.sample(Frame(portrait), FACE).sum(-1) == pytest.approx(np.ones((3, 4)))
    graph = mean_graph(1, ("batch", 3, 4, 59))
    detector = Detector(write_mean_model(tmp_path / "lbp.onnx", graph, view))
    assert detector.model.views == (view,)
    assert detector.check(portrait).live_score == pytest.approx(1 / 59, rel=1e-4)


def test_view_stays_inside_the_frame():
    frame = Frame(np.zeros((100, 200, 3), np.uint8))
    assert View("v", 2, 8).region(frame, (170, 0, 30, 30)) == (140, 0, 60, 60)
    assert View("v", 9, 8).region(frame, (80, 40, 30, 30)) == (45, 0, 100, 100)


def test_newer_format_asks_for_an_upgrade(mean_model):
    rewrite(mean_model, lambda fields: {"format": 2, "something": "new"})
    with pytest.raises(ModelError, match=r"format 1 or older, got format 2.*upgrade"):
        Detector(mean_model)


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": 0},
        {"threshold": float("nan")},
        {"format": "one"},
        {"views": None},
        {"views": []},
        {"views": [{"name": "other", "context": 1, "size": 8}]},
        {"views": [{"name": "face", "context": 1, "size": 10**6}]},
        {"views": [{"name": "face", "context": 1, "size": 9}]},
        {"views": [{"name": "face", "context": 1, "size": 8, "color": "lab"}]},
    ],
    ids=str,
)
def test_bad_description_is_refused_on_loading(mean_model, change):
    rewrite(mean_model, lambda fields: {**fields, **change})
    with pytest.raises(ModelError, match=r"mean\.onnx"):
        Detector(mean_model)


def test_any_damaged_byte_is_noticed(mean_model):
    data = mean_model.read_bytes()
    for position in range(len(data)):
        damaged = bytearray(data)
        damaged[position] ^= 4
        mean_model.write_bytes(damaged)
        with pytest.raises(ModelError):
            Detector(mean_model)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "expected an ONNX model"),
        (PORTRAIT.read_bytes(), "expected an ONNX model"),
        (DEFAULT_MODEL.read_bytes()[:100_000], "expected an ONNX model"),
        ((DEFAULT_FINDER / REFINER_FILE).read_bytes(), "expected a liveness model"),
    ],
    ids=["empty", "picture", "truncated", "finder"],
)
def test_other_files_are_refused(tmp_path, data, message):
    (path := tmp_path / "model.onnx").write_bytes(data)
    with pytest.raises(ModelError, match=message):
        Detector(path)


def test_foreign_onnx_is_refused(mean_model):
    model = onnx.load(mean_model)
    model.ClearField("metadata_props")
    onnx.save(model, mean_model)
    with pytest.raises(ModelError, match="no 'fsad_edge' metadata"):
        Detector(mean_model)


@pytest.mark.parametrize("scale", [np.nan, np.inf, 1, -1])
def test_score_out_of_range_raises(tmp_path, portrait, scale):
    with pytest.raises(ModelError, match="expected one score from 0 to 1"):
        Detector(write_mean_model(tmp_path / "m.onnx", mean_graph(scale))).check(portrait)


def test_embedded_models_fit_in_5_mb():
    assert sum(path.stat().st_size for path in model_file.EMBEDDED.rglob("*.onnx")) <= 5_000_000
