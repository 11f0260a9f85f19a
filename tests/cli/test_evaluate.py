import csv
import json
import re
import shutil

import cv2
import numpy as np
import pytest

from commands import fsad
from trees import people, write_shot


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    data, model = people(root / "data", cameras=("door", "hall")), root / "m.onnx"
    assert fsad("train", data, "--model", "lbp", "--out", model).exit_code == 0
    return data, model


def evaluate(data, out, *options):
    done = fsad("evaluate", data, "--out", out, *options)
    assert done.exit_code == 0, done.output
    with (out / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        return json.loads((out / "report.json").read_text()), list(csv.DictReader(file))


def test_only_the_person_kept_back_is_tested_even_in_a_moved_copy(tmp_path, trained):
    data = shutil.copytree(trained[0], tmp_path / "elsewhere")
    report, rows = evaluate(data, tmp_path / "report", "--model", trained[1])
    assert (len(rows), len({row["subject"] for row in rows})) == (12, 1)
    assert "Left out 48 files that the model was trained or tuned on." in report["notes"]
    assert report["metrics"]["hter"]["value"] == 0
    assert list(report["breakdowns"]["device"]) == ["door", "hall"]


def test_new_pictures_of_people_it_learnt_from_are_left_out(tmp_path, trained):
    for person in range(5):
        write_shot(tmp_path / f"new/live/P{person}/0.jpg", True, 100 + person)
    arguments = tmp_path / "new", tmp_path / "report", "--model", trained[1]
    report, (stranger,) = evaluate(*arguments)
    assert report["notes"][-1] == "Left out 4 new files of people that it learnt from."
    arguments += ("--overwrite",)
    report, rows = evaluate(*arguments, "--allow-shared-people")
    assert len(rows) == 5
    assert "expect worse on strangers" in report["notes"][-1]
    assert report["metrics"]["apcer"] == {"value": None, "interval": None}
    shutil.rmtree(tmp_path / "new/live" / stranger["subject"].upper())
    assert "learnt from all 4" in fsad("evaluate", arguments[0], "--out", *arguments[1:]).output


def test_files_that_a_model_was_adapted_to_are_left_out(tmp_path, trained):
    fsad("adapt", trained[0] / "door", "--out", model := tmp_path / "adapted.onnx")
    _, rows = evaluate(trained[0], tmp_path / "report", "--model", model)
    assert {row["device"] for row in rows} == {"hall"}


def test_abstentions_and_unreadable_files_are_counted(tmp_path):
    data = people(tmp_path / "data", count=2, shots=1)
    cv2.imwrite(str(data / "door/live/p0/wall.png"), np.full((64, 64, 3), 90, np.uint8))
    (data / "door/live/p0/cut.jpg").write_bytes(b"\xff\xd8")
    report, rows = evaluate(data, tmp_path / "report")
    assert report["confusion"]["live_abstained"] == report["abstentions"]["no_face"] == 1
    assert report["metrics"]["bpcer"]["value"] == pytest.approx(1 / 3)
    assert report["resampled"] == {"unit": "subject", "count": 2}
    assert [name[-7:] for name in (*report["unreadable"], *report["no_face"])] == [
        "cut.jpg",
        "all.png",
    ]
    assert len(rows) == 5


def test_the_page_stands_alone_and_users_text_stays_text(tmp_path):
    write_shot(tmp_path / "a.jpg", True, 0)
    write_shot(tmp_path / "b.jpg", True, 1)
    rows = "path,label,subject,kind\na.jpg,live,=1+1,\nb.jpg,fake,x,<script>{{7*7}}\n"
    (manifest := tmp_path / "list.csv").write_text(rows)
    _, rows = evaluate(manifest, tmp_path / "report")
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    assert rows[0]["subject"] == "'=1+1"
    assert "<script>" not in page
    assert "&lt;script&gt;{{7*7}}" in page
    assert (
        sorted(re.findall(r'(?:src|href)="([^;"]*)', page))
        == ["data:image/jpeg"] + ["data:image/svg+xml"] * 3
    )


def test_a_report_is_replaced_only_when_asked(tmp_path):
    data = people(tmp_path / "data", count=1, shots=1)
    (out := tmp_path / "report").mkdir()
    (out / "scores.csv").write_text("mine")
    assert fsad("evaluate", data, "--out", out).exit_code == 2
    assert (out / "scores.csv").read_text() == "mine"
    assert len(evaluate(data, out, "--overwrite")[1]) == 2


def test_cross_device_matrix(tmp_path, trained):
    done = fsad("matrix", trained[0], "--across", "device", "--out", tmp_path / "matrix")
    assert "| hall | 0.0% | 0.0% |" in done.stdout
    assert list(json.loads((tmp_path / "matrix/matrix.json").read_text())["hter"]) == [
        "door",
        "hall",
    ]


def test_cross_database_matrix_refuses_a_copy(tmp_path, trained):
    door, hall = trained[0] / "door", trained[0] / "hall"
    options = "--across", "database", "--out", tmp_path / "matrix", "--overwrite"
    assert "| door | 0.0% | 0.0% |" in fsad("matrix", door, hall, *options).stdout
    copy = shutil.copytree(door, tmp_path / "copy")
    for folder in (copy / "live", copy / "attack/replay"):
        (folder / "p0").rename(folder / "p9")  # now the people are dealt out differently
    assert "trains on the same file" in fsad("matrix", door, copy, *options).output
