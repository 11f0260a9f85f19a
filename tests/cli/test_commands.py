import json
import shutil
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageColor

from commands import fsad
from fsad_edge import Verdict, ops
from fsad_edge.annotate import COLORS
from fsad_edge.cli import main
from samples import PORTRAIT, SIMULATED_SCREEN
from trees import people


def records(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in" / "é").mkdir(parents=True)
    shutil.copy(PORTRAIT, folder / "A.JPG")
    shutil.copy(SIMULATED_SCREEN, folder.parent / "screen.jpg")
    Image.new("RGB", (64, 48)).save(folder.parent / "blank.tif")
    return folder.parent


def test_exit_status_follows_the_verdicts():
    live = fsad("check", PORTRAIT)
    assert (live.exit_code, live.stdout.rsplit(" ", 1)[0]) == (0, f"{PORTRAIT}: live")
    assert fsad("check", SIMULATED_SCREEN, PORTRAIT).exit_code == 1


def test_json_matches_the_api(detector):
    result = detector.check(PORTRAIT)
    assert records(fsad("check", "--json", PORTRAIT)) == [
        {
            "path": str(PORTRAIT),
            "verdict": "live",
            "live_score": result.live_score,
            "box": list(result.box),
            "reasons": [],
        }
    ]


def test_bad_file_is_reported_and_the_rest_run(folder):
    (folder / "cut.jpg").write_bytes(PORTRAIT.read_bytes()[:3000])
    run = fsad("check", "--json", folder / "missing.png", folder)
    assert [r["verdict"] for r in records(run)] == [
        "inconclusive",
        "no_face",
        "inconclusive",
        "spoof",
        "live",
    ]
    assert "truncated" in records(run)[2]["error"]
    assert "missing.png" in run.stderr
    assert run.exit_code == 2


def test_empty_folder_is_an_error(tmp_path):
    run = fsad("check", tmp_path)
    assert (run.exit_code, "found none" in run.stderr) == (2, True)


def test_inconclusive_line_gives_the_hint(tmp_path):
    Image.open(PORTRAIT).convert("L").save(path := tmp_path / "gray.png")
    assert "inconclusive: colorless  The picture has no colour" in fsad("check", path).stdout


def test_file_name_cannot_forge_a_line(tmp_path):
    shutil.copy(SIMULATED_SCREEN, tmp_path / "a.jpg: live 0.99\nb.jpg")
    assert len(fsad("check", tmp_path).stdout.splitlines()) == 1


@pytest.mark.parametrize("option", [("--model", PORTRAIT), ("--threshold", 7), ("--min-face", 0)])
def test_bad_option_is_an_error(option):
    run = fsad("check", PORTRAIT, *option)
    assert (run.exit_code, run.stdout, "expected" in run.stderr) == (2, "", True)


def test_annotate_draws_the_box(tmp_path, detector):
    out = tmp_path / "out.png"
    assert fsad("check", PORTRAIT, "--annotate", out).exit_code == 0
    x, y, _, height = detector.check(PORTRAIT).box
    pixel = np.asarray(Image.open(out))[y + height // 2, x]
    assert tuple(pixel) == ImageColor.getrgb(COLORS[Verdict.LIVE])


def test_annotate_mirrors_a_folder(folder):
    assert fsad("check", folder, "--annotate", folder / "out").exit_code == 1
    copies = sorted(p.relative_to(folder / "out").as_posix() for p in (folder / "out").rglob("*.*"))
    assert copies == ["blank.tif.jpg", "screen.jpg", "é/A.JPG"]


def test_annotate_keeps_same_named_inputs_apart(tmp_path):
    shutil.copy(SIMULATED_SCREEN, twin := tmp_path / PORTRAIT.name)
    fsad("check", PORTRAIT, twin, "--annotate", tmp_path / "out")
    assert {p.name for p in (tmp_path / "out").iterdir()} == {"astronaut.jpg", "astronaut-2.jpg"}


def test_annotate_overwrites_nothing_unasked_and_never_an_input(folder):
    kept = folder / "screen.jpg"
    assert fsad("check", PORTRAIT, "--annotate", kept).exit_code == 2
    assert fsad("check", folder, "--annotate", folder, "--overwrite").exit_code == 2
    shutil.copy(SIMULATED_SCREEN, inner := folder / "é" / "screen.jpg")
    assert fsad("check", folder, "--annotate", inner.parent, "--overwrite").exit_code == 2
    assert kept.read_bytes() == inner.read_bytes() == SIMULATED_SCREEN.read_bytes()


def test_annotate_stays_inside_its_target(folder, tmp_path):
    fsad("check", folder / "é" / "..", PORTRAIT, PORTRAIT, "--annotate", tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"in", "astronaut.jpg"}
    assert fsad("check", PORTRAIT, "--annotate", tmp_path / "out.tiff").exit_code == 2


def test_odd_paths_do_not_stop_the_batch(tmp_path):
    (loop := tmp_path / "loop.jpg").symlink_to(loop)
    run = fsad("check", "--json", "x" * 300, loop, PORTRAIT, "--annotate", tmp_path / "out")
    assert [r["verdict"] for r in records(run)] == ["inconclusive", "inconclusive", "live"]


def test_a_name_outside_the_code_page_is_escaped(tmp_path):
    shutil.copy(PORTRAIT, tmp_path / "中.jpg")
    run = CliRunner("cp1252").invoke(main, ["check", str(tmp_path)])
    assert (run.exit_code, r"\u4e2d.jpg: live" in run.stdout) == (0, True)


def test_info_names_instruction_set_and_model(mean_model):
    assert ops.instruction_set() in fsad("info").stdout
    assert records(fsad("info", "--json", "--model", mean_model))[0]["model"]["name"] == "mean"


def test_train_keeps_an_existing_model(mean_model):
    run = fsad("train", "data", "--out", mean_model)
    assert (run.exit_code, "--overwrite" in run.stderr) == (2, True)


def test_train_without_its_extra_names_the_fix(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "fsad_edge.training.edge.train", None)
    run = fsad(
        "train", people(tmp_path / "data", count=2, shots=1), "--out", tmp_path / "model.onnx"
    )
    assert (run.exit_code, 'pip install ".[train]"' in run.stderr) == (2, True)
