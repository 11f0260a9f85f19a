"""The choice of instruction set, and threads."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fsad_edge import ops
from fsad_edge.frame import Frame
from native.strategies import noise

PICTURE = noise((300, 400, 3))
FRAME = Frame(PICTURE, rotation=90)
KERNELS = {
    "convert": lambda: ops.convert(PICTURE, "luv"),
    "crop": lambda: ops.crop(FRAME, size=(70, 90)),
    "crop_tensor": lambda: ops.crop_tensor(FRAME, None, (70, 90), taps=2),
    "quality": lambda: ops.quality(FRAME),
    "lbp": lambda: ops.lbp(PICTURE),
    "lbp_histogram": lambda: ops.lbp_histogram(PICTURE),
}


def run_with_isa(name, tmp_path):
    code = "from fsad_edge import ops; print(ops.instruction_set())"
    environment = os.environ | {"FSAD_ISA": name}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "used"), [("", ops.instruction_sets()[-1]), ("baseline", "baseline")]
)
def test_the_quickest_is_used_unless_another_is_forced(name, used, tmp_path):
    assert run_with_isa(name, tmp_path).stdout.strip() == used


def test_an_instruction_set_of_another_cpu_is_refused(tmp_path):
    name = "avx2" if "neon" in ops.instruction_sets() else "neon"
    choices = ", ".join(ops.instruction_sets())
    message = f"FSAD_ISA must be one of {choices}, but got '{name}'"
    assert message in run_with_isa(name, tmp_path).stderr


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_threads_agree(kernel):
    expected = kernel()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: np.array_equal(kernel(), expected), range(16)))


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_other_threads_run_during_a_kernel(kernel):
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    # With this interval, the GIL changes hands only where it is released.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(kernel() is not None and ran.is_set() for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
