import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from fsad_edge import Detector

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
