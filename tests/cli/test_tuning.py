import subprocess
import sys

import cv2
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from commands import fsad
from fsad_edge import Detector
from fsad_edge.export import last_layer
from fsad_edge.export.onnx_file import OPSET
from fsad_edge.export.site import binomial, calibration
from fsad_edge.export.site.calibration import threshold_for
from samples import head, write_mean_model
from videos import filmed, write_video

BLUE, GREEN = (1.25, 1, 0.8), (0.8, 1.25, 0.8)


def tinted(gains):
    return (head() * np.array(gains)).clip(0, 255).astype(np.uint8)


def save(folder, images):
    folder.mkdir(parents=True)
    for index, image in enumerate(images):
        cv2.imwrite(str(folder / f"{index:03}.png"), image)


@pytest.fixture
def green_model(tmp_path):
    """Its features are the channels' means in hundreds. It knows green attacks, not blue ones."""
    numbers = {"hundred": 100, last_layer.WEIGHT: [[6, -12, 6]], last_layer.BIAS: [2]}
    graph = helper.make_graph(
        [
            helper.make_node("ReduceMean", ["face"], ["means"], axes=[2, 3], keepdims=0),
            helper.make_node("Div", ["means", "hundred"], ["features"]),
            helper.make_node("Gemm", ["features", *list(numbers)[1:]], ["logit"], transB=1),
            helper.make_node("Sigmoid", ["logit"], ["live_score"]),
        ],
        "green",
        [helper.make_tensor_value_info("face", TensorProto.FLOAT, ["batch", 3, 8, 8])],
        [helper.make_tensor_value_info("live_score", TensorProto.FLOAT, ["batch", 1])],
        [numpy_helper.from_array(np.array(v, np.float32), name) for name, v in numbers.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    skin = np.array([1.9, 1.6, 1.35]) * np.linspace(0.6, 1, 10)[:, None]
    last_layer.add_anchors(model, np.vstack([skin, skin * GREEN]))
    return write_mean_model(tmp_path / "green.onnx", model)


def test_binomial_bounds_match_the_tables():
    assert binomial.interval(5, 20) == pytest.approx((0.1041, 0.4556), abs=1e-4)
    assert binomial.interval(0, 10) == pytest.approx((0, 0.2589), abs=1e-4)
    assert binomial.interval(10, 10) == pytest.approx((0.7411, 1), abs=1e-4)


def test_threshold_keeps_its_promise_nineteen_times_in_twenty():
    random = np.random.default_rng(0)
    true_rates = [1 - threshold_for(random.random(200), 0.05) for _ in range(400)]
    assert 0.005 < np.mean(np.array(true_rates) > 0.05) < 0.07


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Five unlike attacks, all darker than the live face."""
    monkeypatch.setattr(calibration, "LEAST_CHANGE", 15)  # there is only one portrait
    gains = [(0.2, 0.2, 0.2), (0.8, 0.8, 0.8), (0.5, 0.5, 0.5), (0.4, 0.6, 1), (1, 0.6, 0.6)]
    save(tmp_path / "site" / "Spoof", map(tinted, gains))
    save(tmp_path / "site" / "real", [head()])
    return tmp_path / "site"


def test_calibration_rejects_the_attacks_and_shows_the_cost(site, mean_model, tmp_path):
    out = tmp_path / "out.onnx"
    run = fsad("calibrate", site, "--apcer", 0.5, "--model", mean_model, "--out", out)
    assert "0.0% of 5 (0.0% to 45.1%)" in run.stdout
    assert Detector(mean_model).check(site / "Spoof" / "001.png").is_live
    assert not any(Detector(out).check_batch(site.glob("Spoof/*")))
    assert Detector(out).check(head()).is_live
    assert "already exists" in fsad("calibrate", site, "--out", out).stderr


def test_near_duplicates_videos_and_takes_count_once(site, mean_model, tmp_path):
    save(site / "Spoof" / "burst", filmed(tinted(0.8), 40))
    write_video(site / "Spoof" / "video.mp4", [tinted(1.0), tinted(1.2)])
    save(site / "Spoof" / "top-near", [tinted((0.6, 1, 1.1)), tinted(BLUE)])
    run = fsad("calibrate", site, "--model", mean_model, "--out", tmp_path / "out.onnx")
    assert "needs 299 independent attack captures, got 7" in run.stderr
    assert not (tmp_path / "out.onnx").exists()


def test_rejections_are_not_hidden_among_look_alikes(site, mean_model, tmp_path):
    save(site / "real" / "fading", [tinted(gain) for gain in (0.92, 0.85, 0.78)])
    run = fsad("calibrate", site, "--apcer", 0.5, "--model", mean_model, "--out", tmp_path / "a")
    assert "25.0% of 1" in run.stdout


def test_threshold_falls_only_when_allowed(site, mean_model, tmp_path):
    strict = tmp_path / "strict.onnx"
    save(site / "Spoof" / "more", [tinted(0.93)[:, ::-1]])
    fsad("calibrate", site, "--apcer", 0.5, "--model", mean_model, "--out", strict)
    (site / "Spoof" / "more" / "000.png").unlink()
    arguments = "calibrate", site, "--apcer", 0.5, "--model", strict, "--out"
    fsad(*arguments, tmp_path / "kept.onnx")
    fsad(*arguments, tmp_path / "lower.onnx", "--allow-lower")
    kept, lower = (Detector(tmp_path / f"{name}.onnx").threshold for name in ("kept", "lower"))
    assert lower < kept == Detector(strict).threshold


def test_adapting_learns_the_site_and_keeps_old_attacks_without_torch(green_model, tmp_path):
    save(tmp_path / "site" / "live", filmed(head(), 16))
    save(tmp_path / "site" / "attack", filmed(tinted(BLUE), 16))
    (tmp_path / "site" / "attack" / "broken.jpg").touch()
    code = "import sys; sys.modules['torch'] = None; from fsad_edge.cli import main; main()"
    arguments = "adapt", "site", "--model", green_model, "--out", "out.onnx"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert "100.0% -> 0.0%" in done.stdout, done.stderr
    assert "broken.jpg" in done.stderr
    faces = [head(), tinted(BLUE), tinted(GREEN)]
    for model, verdicts in ((green_model, [1, 1, 0]), (tmp_path / "out.onnx", [1, 0, 0])):
        assert [result.is_live for result in Detector(model).check_batch(faces)] == verdicts


def test_a_model_that_got_worse_is_not_written(green_model, tmp_path):
    save(tmp_path / "site" / "live", filmed(head(), 16))
    save(tmp_path / "site" / "attack", [*filmed(tinted(BLUE), 12), *filmed(tinted(GREEN), 4)])
    for index in range(12, 16):
        cv2.imwrite(str(tmp_path / "site" / "live" / f"{index:03}.png"), tinted(BLUE))
    run = fsad("adapt", tmp_path / "site", "--model", green_model, "--out", tmp_path / "out.onnx")
    assert (run.exit_code, "is worse" in run.stderr) == (2, True)
    assert not (tmp_path / "out.onnx").exists()


def test_what_cannot_be_adapted_is_named(site, green_model, mean_model, tmp_path):
    for model, cause in ((mean_model, "no layer to refit"), (green_model, "at least 12 live")):
        assert cause in fsad("adapt", site, "--model", model, "--out", tmp_path / "a.onnx").stderr
