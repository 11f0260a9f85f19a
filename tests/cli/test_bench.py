import json

import numpy as np
import pytest
from PIL import Image

from commands import fsad
from fsad_edge import Frame, ops
from fsad_edge.bench.frames import FORMATS, in_format


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_shows_the_same_picture(portrait, name):
    back = ops.convert(Frame(in_format(portrait, name), name), "bgr")
    assert np.abs(back - portrait.astype(int)).mean() < 1.5


def test_each_combination_gets_a_row_and_a_bar(tmp_path):
    options = "--precision fp32 --precision int8 --format nv12 --size 320x240 --seconds 0 --json"
    done = fsad("bench", *options.split(), "--plot", plot := tmp_path / "plot.png")
    report = json.loads(done.stdout)
    assert [(row["precision"], row["size"]) for row in report["rows"]] == [
        ("fp32", "320x240"),
        ("int8", "320x240"),
    ]
    for row in report["rows"]:
        assert 0 < row["p50_ms"] <= row["p95_ms"] <= row["p99_ms"]
        assert min(row["checks_per_second"], row["cold_start_ms"], *row["stages_ms"].values()) > 0
    assert report["machine"]["instruction_set"] == ops.instruction_set()
    with Image.open(plot) as image:
        assert image.width > image.height


def test_a_picture_with_no_face_is_not_timed(tmp_path):
    Image.new("RGB", (64, 48), "teal").save(wall := tmp_path / "wall.png")
    done = fsad("bench", wall)
    assert (done.exit_code, "got no_face" in done.stderr) == (2, True)


def test_the_table_names_the_machine(mean_model):
    lines = fsad("bench", "--model", mean_model, "--seconds", 0).stdout.splitlines()
    assert lines[0].startswith("processor ")
    assert [cell.strip() for cell in lines[-1].split("|")[1:4]] == ["mean", "fp32", "cpu"]
