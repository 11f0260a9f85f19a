import re
import shutil
from unittest.mock import Mock

import numpy as np
import onnx
import pytest

from fsad_edge import Detector, stream
from fsad_edge.bench.frames import in_format
from samples import ROOT, mean_graph
from videos import filmed

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def snippets(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)


def describes_a_model(names, _):
    return Detector("model.onnx").model.name == "mine"


# What each page's snippets must have brought about, given their names and what they printed.
OUTCOMES = {
    "README.md": lambda _, printed: printed.startswith("live 0."),
    "api.md": lambda names, _: names["unlock"].called,
    "evaluation.md": lambda _, printed: printed.strip() == "0.25",
    "kernels.md": lambda names, _: (
        (names["counts"].shape, names["u"].shape) == ((3, 16, 59), (2, 3))
    ),
    "model-file.md": describes_a_model,
    "video.md": lambda names, _: names["recognize"].called,
}


@pytest.mark.parametrize("page", [*filter(snippets, PAGES)], ids=lambda page: page.name)
def test_snippets_do_what_they_say(page, tmp_path, monkeypatch, capsys, detector, portrait):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stream, "MAX_GAP", 1000)
    mine = mean_graph(shape=("batch", 3, 128, 128))
    mine.graph.input[0].name = mine.graph.node[0].input[0] = "image"
    onnx.save(mine, "mine.onnx")
    names = {
        **{"np": np, "detector": detector, "unlock": Mock(), "recognize": Mock()},
        **{"frame": portrait, "camera": filmed(portrait, 8)},
        "buffer": in_format(np.zeros((1080, 1920, 3), np.uint8), "nv12"),
        **{"h": 4, "w": 6, "u_buffer": bytes(16), "row_stride": 8, "pixel_stride": 2},
    }
    for code in snippets(page):
        exec(code, names)
    assert OUTCOMES[page.name](names, capsys.readouterr().out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
