"""Time and memory from a fresh process to the first result, and the command line's pace."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

PORTRAIT = Path(__file__).parent.parent / "examples" / "astronaut.jpg"
RUNS = 11
PROBE = """
import json, os, re, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
start = time.perf_counter()
import numpy, onnxruntime
base = time.perf_counter()
from fsad_edge import Detector
picture = numpy.load(sys.argv[1]) if sys.argv[1].endswith("npy") else sys.argv[1]
assert Detector().check(picture).live_score is not None
done = time.perf_counter()
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(json.dumps([1e3 * (base - start), 1e3 * (done - base), peak * 1024 / 1e6]))
"""


def first_check(label: str, picture: Path) -> None:
    command = [sys.executable, "-c", PROBE, str(picture)]
    runs = [json.loads(subprocess.check_output(command, cwd=picture.parent)) for _ in range(RUNS)]
    base, extra, memory = map(median, zip(*runs, strict=True))
    print(f"{label}: {extra:.0f} ms after numpy and onnxruntime ({base:.0f} ms), {memory:.0f} MB")


def command_line(label: str, path: Path) -> None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("fsad"), "check", path], capture_output=True)
        times.append(time.perf_counter() - start)
    print(f"fsad check, {label}: {median(times):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Image.open(PORTRAIT) as portrait:
        folder = Path(name)
        np.save(folder / "frame.npy", np.asarray(portrait)[..., ::-1])
        portrait.crop((0, 0, 512, 384)).resize((4032, 3024)).save(large := folder / "large.jpg")
        (folder / "many").mkdir()
        for index in range(1000):
            shutil.copy(PORTRAIT, folder / "many" / f"{index}.jpg")
        first_check("first check of an array", folder / "frame.npy")
        first_check("first check of a JPEG file", PORTRAIT)
        command_line("one 512x512 JPEG", PORTRAIT)
        command_line("one 12-megapixel JPEG", large)
        command_line("1,000 512x512 JPEGs", folder / "many")


if __name__ == "__main__":
    main()
