"""The examples, each before a made-up camera that films the sample portrait."""

import runpy
import sys
from unittest.mock import Mock

import cv2
import pytest

from fsad_edge import stream
from fsad_edge.bench.frames import in_format
from samples import ROOT
from videos import filmed


@pytest.mark.parametrize(
    ("name", "last_line"),
    [
        ("webcam", "live"),
        ("raspberry_pi", "live"),
        ("jetson_csi", "live"),
        ("before_recognition", "a live face of"),
    ],
)
def test_example_reaches_a_live_verdict(name, last_line, portrait, monkeypatch, capsys):
    frames = [in_format(f, "nv12") if name == "jetson_csi" else f for f in filmed(portrait, 20)]
    camera = Mock()
    camera.read.side_effect = [*((True, frame) for frame in frames), (False, None)]
    camera.capture_array.side_effect = frames
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: camera)
    monkeypatch.setitem(sys.modules, "picamera2", Mock(Picamera2=lambda: camera))
    monkeypatch.setattr(stream, "MAX_GAP", 1000)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert capsys.readouterr().out.splitlines()[-1].startswith(last_line)
