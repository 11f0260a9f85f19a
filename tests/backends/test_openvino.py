import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from commands import fsad
from fsad_edge import Detector
from trees import people

needs_openvino = pytest.mark.skipif(not find_spec("openvino"), reason="needs the openvino extra")


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@needs_openvino
def test_scores_match_onnx_runtime_in_any_thread(detector, portrait):
    other = Detector(device="openvino")
    frames = [portrait[shift:, shift:] for shift in range(8)] * 4
    with ThreadPoolExecutor(4) as pool:
        scores = [result.live_score for result in pool.map(other.check, frames)]
    assert other.device == "openvino"
    assert scores == pytest.approx([r.live_score for r in detector.check_batch(frames)], abs=1e-4)


@needs_openvino
@pytest.mark.parametrize("newest", ["AVX2", "ALL"])
def test_int8_is_right_with_and_without_vnni(tmp_path, monkeypatch, newest):
    data, model = people(tmp_path / "data"), tmp_path / "m.onnx"
    fsad("export", "--precision", "int8", "--data", data / "door/live", "--out", model)
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", newest)
    code = "from fsad_edge.cli import main; main({})".format
    done = run(code(["check", str(data), "--json", "--device", "openvino", "--model", str(model)]))
    rows = list(map(json.loads, done.stdout.splitlines()))
    expected = [r.live_score for r in Detector(model).check_batch(row["path"] for row in rows)]
    assert len(rows) == 30
    assert [row["live_score"] for row in rows] == pytest.approx(expected, abs=0.03)


@needs_openvino
def test_telemetry_is_never_loaded():
    done = run(
        "import sys, fsad_edge; fsad_edge.Detector(device='openvino');"
        "print([n for n, m in sys.modules.items() if m and n.startswith('openvino_telemetry')])"
    )
    assert done.stdout.strip() == "[]", done.stderr


def test_missing_runtime_is_not_replaced_by_another():
    done = run(
        "import sys, fsad_edge; sys.modules['openvino'] = None;"
        "fsad_edge.Detector(device='openvino')"
    )
    assert "pip install openvino" in done.stderr
