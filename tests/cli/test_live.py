import json
import threading
import time
from itertools import islice

import cv2
import numpy as np
import pytest

from commands import fsad
from fsad_edge import camera, ops
from fsad_edge.camera import Camera
from samples import head
from videos import filmed, write_video


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "visit.MP4", filmed(head(1.5), 30))


@pytest.fixture
def connect(monkeypatch):
    """Each argument is one connection: its frames' grey levels, or functions to call instead."""

    def script(*connections):
        pending = iter(connections)

        class Capture:
            def __init__(self, *_):
                self.steps = iter(next(pending, ()))

            def read(self):
                for step in self.steps:
                    if not callable(step):
                        return True, np.full((8, 8, 3), step, np.uint8)
                    step()
                return False, None

            def release(self):
                pass

        monkeypatch.setattr(cv2, "VideoCapture", Capture)
        monkeypatch.setattr(camera, "RETRY", 0.01)
        monkeypatch.setattr(camera, "SILENCE", 0.02)

    return script


def level(frame):
    return frame and ops.quality(frame).brightness


def test_json_lines_need_no_screen(video, mean_model):
    run = fsad("live", video, "--json", "--model", mean_model)
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert run.exit_code == 0
    assert lines[0]["reasons"] == ["gathering"]
    assert lines[-1]["verdict"] == "live"
    assert lines[-1]["fps"] > 0


def test_check_takes_videos_in_folders_and_annotates_them(video, mean_model, tmp_path):
    (tmp_path / "broken.mov").write_bytes(b"not a video")
    run = fsad("check", tmp_path, "--json", "--model", mean_model, "--annotate", tmp_path / "out")
    verdicts = [json.loads(line)["verdict"] for line in run.stdout.splitlines()]
    assert (verdicts, run.exit_code) == (["inconclusive", "live"], 2)
    assert cv2.imread(str(tmp_path / "out" / "visit.MP4.jpg")).shape == (300, 300, 3)


def test_a_missing_screen_is_named(video, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    run = fsad("live", video)
    assert run.exit_code == 2
    assert "pass --json" in run.stderr


def test_a_slow_reader_gets_the_newest_frame(connect):
    all_sent = threading.Event()
    connect([1, 2, 3, all_sent.set])
    with Camera("0") as source:
        assert all_sent.wait(10)
        assert level(next(iter(source))) == 3


def test_a_lost_camera_is_reported_and_found_again(connect):
    plugged_in = threading.Event()
    connect([1], [], [plugged_in.wait, 2])
    with Camera("/dev/video0") as source:
        frames = map(level, source)
        assert list(islice(frames, 2)) == [1, None]
        plugged_in.set()
        assert next(filter(None, islice(frames, 500))) == 2


def test_a_dead_source_fails_at_once_without_its_password(connect):
    connect()
    run = fsad("live", "rtsp://admin:s3cret@door.invalid/main?token=s3cret", "--json")
    assert run.exit_code == 2
    assert "rtsp://door.invalid/main" in run.stderr
    assert "s3cret" not in run.output


def test_a_file_is_not_played_faster_than_it_was_filmed(video):
    start = time.monotonic()
    with Camera(str(video)) as source:
        assert all(f.time <= time.monotonic() - start + 0.02 for f in source if f)
