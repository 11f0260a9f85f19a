"""A kill or a full disk, just as a command writes its result, leaves what was there whole."""

import subprocess
import sys

import pytest

from commands import fsad
from fsad_edge.captures import captures_in
from trees import people

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Each strikes when a draft is opened in the folder `kept`.
MISHAPS = {
    "kill": "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
    "full disk": "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))",
}
PRELUDE = """
import os, resource, signal, sys
def strike(event, arguments):
    if event == "open" and str(arguments[0]).startswith("kept") and "x" in str(arguments[1]):
        {}
sys.addaudithook(strike)
"""
TAKE = """
from pathlib import Path
from fsad_edge import recording
take = recording.Take(recording.poses(Path("kept"), "door", "p0", ("live",))[0], 0)
take.pictures = [bytes(5000)] * 3
take.save()
"""


def suffer(mishap, code, folder):
    command = [sys.executable, "-c", PRELUDE.format(MISHAPS[mishap]) + code]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == -9 if mishap == "kill" else "File too large" in done.stderr, done


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return people(tmp_path_factory.mktemp("data"))


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize(
    "command",
    ["train DATA --model lbp --work work", "export --precision fp16 --data DATA", "adapt DATA"],
)
def test_the_old_model_stays_whole_and_the_command_then_succeeds(
    tmp_path, monkeypatch, data, command, mishap
):
    (old := tmp_path / "kept" / "model.onnx").parent.mkdir()
    old.write_bytes(b"the old model")
    arguments = [str(data) if word == "DATA" else word for word in command.split()]
    arguments += ["--out", "kept/model.onnx", "--overwrite"]
    suffer(mishap, f"from fsad_edge.cli import main; main({arguments})", tmp_path)
    assert old.read_bytes() == b"the old model"
    assert mishap == "kill" or list(old.parent.iterdir()) == [old]
    monkeypatch.chdir(tmp_path)
    assert fsad(*arguments).exit_code == 0


@pytest.mark.parametrize("mishap", MISHAPS)
def test_no_part_of_an_unfinished_take_is_seen(tmp_path, mishap):
    before = captures_in(people(tmp_path / "kept", count=1))
    suffer(mishap, TAKE, tmp_path)
    assert captures_in(tmp_path / "kept") == before
