import subprocess
import sys
from importlib.metadata import version

import fsad_edge
from samples import ROOT


def run_in_checkout(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_checking_an_array_imports_nothing_heavy():
    code = """
import os, sys, numpy, fsad_edge
fsad_edge.Detector().check(numpy.zeros((48, 64, 3), "u1"))
heavy = {"torch", "cv2", "sklearn", "PIL", "onnx"} & set(sys.modules)
print(os.environ["ORT_DISABLE_TELEMETRY"], *heavy)
"""
    assert run_in_checkout(code).strip() == "1"


def test_version_matches_the_distribution():
    assert fsad_edge.__version__ == version("fsad_edge")
