"""The run-time half, against a stand-in for the GPU."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import onnx
import pytest

from commands import fsad
from fake_gpu import FakeGpu
from fsad_edge import Detector, DeviceError
from fsad_edge.backends.tensorrt import engines
from fsad_edge.export.onnx_file import write_model
from trees import people


@pytest.fixture
def gpu(monkeypatch):
    return FakeGpu().install(monkeypatch)


def scores(results):
    return pytest.approx([result.live_score for result in results], abs=1e-5)


@pytest.mark.parametrize("version", ["8.6.2", "10.3.0", "11.4.1"])
@pytest.mark.parametrize("library", ["cuda-bindings", "pycuda"])
def test_scores_match_through_changes_of_batch_size(
    monkeypatch, detector, frames, library, version
):
    gpu = FakeGpu().install(monkeypatch, library, version)
    other = Detector(device="tensorrt")
    allocations = gpu.allocations
    for chosen in (frames[:1], frames[1:2], frames, frames[3:4], frames[4:5], frames[5:6]):
        assert [r.live_score for r in other.check_batch(chosen)] == scores(
            map(detector.check, chosen)
        )
    assert (gpu.allocations, gpu.depth) == (allocations, 0)
    assert gpu.replays == (4 if library == "cuda-bindings" else 0)


@pytest.mark.parametrize("library", ["cuda-bindings", "pycuda"])
def test_threads_that_overlap_get_their_own_resources(monkeypatch, detector, frames, library):
    gpu = FakeGpu().install(monkeypatch, library)
    other = Detector(device="tensorrt")
    with ThreadPoolExecutor(4) as pool:
        assert [r.live_score for r in pool.map(other.check, frames)] == scores(
            map(detector.check, frames)
        )
    streams = len(gpu.streams)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(other.check, frames[0]).result()
    assert len(gpu.streams) == streams <= 4
    del other, pool
    gc.collect()
    assert gpu.streams == gpu.memory == gpu.graphs == {}


def test_running_out_of_memory_leaks_none(gpu):
    gpu.most_blocks = 5
    with pytest.raises(DeviceError, match="OUT_OF_MEMORY"):
        Detector(device="tensorrt")
    assert gpu.memory == {}


def test_an_engine_that_cannot_be_recorded_still_runs(gpu, detector, frames):
    gpu.can_capture = False
    assert [r.live_score for r in map(Detector(device="tensorrt").check, frames)] == scores(
        map(detector.check, frames)
    )
    assert gpu.replays == 0


def test_engines_are_kept_by_model_version_and_gpu(gpu, monkeypatch, mean_model):
    def builds(model=None):
        before = gpu.builds
        Detector(model, device="tensorrt")
        return gpu.builds - before

    assert (builds(), builds(), builds(mean_model)) == (1, 0, 1)
    gpu.name = "Thor"
    assert (builds(), builds()) == (1, 0)
    gpu.install(monkeypatch, version="10.16.0")
    assert (builds(), builds()) == (1, 0)


def test_concurrent_starts_build_once_and_a_damaged_engine_is_built_again(gpu, cache, mean_model):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Detector(mean_model, device="tensorrt"), range(4)))
    (engine,) = cache.glob("*.engine")
    assert gpu.builds == 1
    engine.write_bytes(engine.read_bytes()[:-40])
    assert f"the engine is in {engine}" in fsad("export", mean_model, "--tensorrt").output
    assert gpu.builds == 2


def test_an_interrupted_build_leaves_nothing_to_load(gpu, cache, mean_model, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(engines, "build_engine", lambda *_: sys.exit())
        Detector(mean_model, device="tensorrt")
    assert not list(cache.glob("*.engine"))
    assert Detector(mean_model, device="tensorrt").device == "tensorrt"


@pytest.mark.parametrize(("version", "flags"), [("8.6.2", {"FP16"}), ("10.3.0", set())])
def test_only_tensorrt_8_is_told_the_precision(monkeypatch, mean_model, version, flags):
    gpu = FakeGpu().install(monkeypatch, version=version)
    description = replace(Detector(mean_model).model, precision="fp16")
    write_model(onnx.load(mean_model), description, mean_model)
    Detector(mean_model, device="tensorrt")
    assert gpu.flags == flags


def test_a_classical_classifier_stays_on_the_cpu(gpu, cache, tmp_path, frames):
    fsad(
        "train", people(tmp_path / "data"), "--model", "lbp", "--out", model := tmp_path / "m.onnx"
    )
    results = Detector(model, device="tensorrt").check_batch(frames)
    assert [r.live_score for r in results] == scores(map(Detector(model).check, frames))
    (engine,) = cache.glob("*.engine")
    assert b"Sqrt" in engine.read_bytes()
    assert b"TopK" not in engine.read_bytes()


@pytest.mark.parametrize(
    ("missing", "fix"),
    [
        ("tensorrt", "JetPack's own"),
        ("cuda.bindings.driver", "pip install .cuda-bindings"),
        ("filelock", "pip install onnx filelock"),
    ],
)
def test_what_is_missing_is_named_with_the_fix(gpu, monkeypatch, missing, fix):
    monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(DeviceError, match=fix):
        Detector(device="tensorrt")
    assert Detector(device="auto").device in ("cpu", "openvino", "cuda")
