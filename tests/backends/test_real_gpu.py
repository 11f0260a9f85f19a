"""These run only on a machine with an NVIDIA GPU."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from commands import fsad
from fsad_edge import Detector, DeviceError
from trees import people


def on(device, model=None):
    try:
        return Detector(model, device=device)
    except DeviceError as error:
        if any(
            cause in str(error)
            for cause in (" needs ", "no usable NVIDIA GPU", "cannot start", "its libraries")
        ):
            pytest.skip(str(error))
        raise


@pytest.mark.parametrize("device", ["cuda", "tensorrt"])
def test_scores_match_the_cpu_in_threads_and_batches(device, detector, frames):
    other = on(device)
    expected = pytest.approx([detector.check(frame).live_score for frame in frames], abs=1e-3)
    with ThreadPoolExecutor(4) as pool:
        assert [result.live_score for result in pool.map(other.check, frames)] == expected
    assert [result.live_score for result in other.check_batch(frames)] == expected
    assert [other.check(frame).live_score for frame in frames] == expected


@pytest.mark.parametrize("precision", ["fp16", "int8"])
@pytest.mark.parametrize("device", ["cuda", "tensorrt"])
def test_lower_precisions_match_the_cpu(device, precision, tmp_path, frames):
    on(device)
    model = tmp_path / "model.onnx"
    data = people(tmp_path / "data")
    faces = data / "door/live" if precision == "int8" else data
    fsad("export", "--precision", precision, "--data", faces, "--out", model)
    ours, theirs = (
        [r.live_score for r in d.check_batch(frames)] for d in (on(device, model), Detector(model))
    )
    assert ours == pytest.approx(theirs, abs=0.05)
