from contextlib import nullcontext
from importlib import import_module
from itertools import count, cycle

import numpy as np
import pytest

from commands import fsad
from fsad_edge import Frame, recording
from fsad_edge.captures import captures_in
from samples import head

command = import_module("fsad_edge.cli.capture")

NEAR, HALFWAY = Frame(head()[20:180, 20:180]), Frame(head())
DISTANT = Frame(np.pad(head(), ((80, 80), (80, 80), (0, 0))))
NOBODY = Frame(np.zeros((200, 200, 3), np.uint8))


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Runs the command on `frames`, with someone who presses `keys` over and over."""

    def run(frames, keys=" ", kinds=("live",), subject="ada"):
        pressed = cycle(keys)

        class Window:
            is_closed = False

            def __init__(self, *_):
                pass

            def show(self, image):
                return next(pressed)

        monkeypatch.setattr(command, "Window", Window)
        monkeypatch.setattr(command, "Camera", lambda _: nullcontext(frames))
        monkeypatch.setattr(command, "COUNTDOWN", 0)
        monkeypatch.setattr(recording, "FRAMES", 2)
        monkeypatch.setattr("time.monotonic", count().__next__)
        options = [f"--kind={kind}" for kind in kinds]
        return fsad("capture", tmp_path, "--subject", subject, "--camera", "door", *options)

    return run


def takes(root):
    return sorted({path.parent.name for path in root.rglob("*.jpg")})


def test_a_whole_sitting_makes_a_set_that_training_reads(record, tmp_path):
    run = record(([NEAR] * 3 + [HALFWAY] * 3 + [DISTANT] * 3) * 9, kinds=recording.KINDS)
    captures = captures_in(tmp_path)
    assert "27 of 27" in run.stdout
    assert (len(captures), sum(c.live for c in captures)) == (54, 18)
    assert {capture.camera for capture in captures} == {"door"}


def test_nothing_is_recorded_without_the_key(record, tmp_path):
    assert "0 of 9" in record([NEAR] * 20, keys="x").stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("wrong", [NOBODY, DISTANT, None], ids=["no face", "too far", "no camera"])
def test_a_spoilt_take_is_recorded_again(record, tmp_path, wrong):
    assert "0 of 9" in record([NEAR] * 2 + [wrong] * 6 + [NEAR], keys=" xxxxxxxxx").stdout
    assert "1 of 9" in record([NEAR] * 2 + [wrong] * 6 + [NEAR] * 3).stdout
    assert takes(tmp_path) == ["top-near"]


def test_it_resumes_and_overwrites_nothing(record, tmp_path):
    record([NEAR] * 3 + [HALFWAY] * 2)
    (first := next(tmp_path.rglob("*.jpg"))).write_bytes(b"mine")
    assert "2 of 9" in record([HALFWAY] * 3).stdout
    assert (takes(tmp_path), first.read_bytes()) == (["top-halfway", "top-near"], b"mine")


@pytest.mark.parametrize("subject", ["../ada", "Print", ".ada", ""])
def test_a_name_that_would_misplace_or_mislabel_takes_is_refused(record, subject):
    run = record([], subject=subject)
    assert (run.exit_code, "expected a name" in run.stderr) == (2, True)
