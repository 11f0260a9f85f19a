import multiprocessing
import os
import pickle
import subprocess
import sys
from importlib.util import find_spec

import pytest

from commands import check_in_worker
from fsad_edge import Detector
from samples import PORTRAIT

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("device", ["cpu", "openvino"])
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_used_detector_works_in_a_worker(method, device, threads, portrait):
    if method not in multiprocessing.get_all_start_methods() or not (
        device == "cpu" or find_spec(device)
    ):
        pytest.skip(f"needs {method} and {device}")
    detector, context = (
        Detector(device=device, threads=threads),
        multiprocessing.get_context(method),
    )
    expected, results = detector.check(portrait).live_score, context.Queue()
    worker = context.Process(
        target=check_in_worker, args=(detector, portrait, results), daemon=True
    )
    worker.start()
    assert results.get(timeout=60) == pytest.approx([expected] * 20, abs=1e-5)
    worker.join(60)
    assert worker.exitcode == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_of_a_threaded_detector_ends_cleanly():
    code = f"""
import os, sys, fsad_edge
detector = fsad_edge.Detector(threads=3)
sys.exit(os.wait()[1] != 0 if os.fork() else not detector.check({str(PORTRAIT)!r}))
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_a_copy_keeps_every_setting(mean_model):
    copy = pickle.loads(pickle.dumps(Detector(mean_model, threshold=0.9)))
    assert (copy.model.name, copy.threshold) == ("mean", 0.9)
