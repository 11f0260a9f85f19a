import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from commands import fsad
from fsad_edge import Detector
from fsad_edge.captures import Capture
from fsad_edge.export.graphs import Graph
from fsad_edge.model_file import FEATURES
from fsad_edge.runtime import Network
from fsad_edge.training import models
from fsad_edge.training.classical import train as classical
from fsad_edge.training.classical.classifiers import Classifier, Labelled
from fsad_edge.training.classical.features import features_for
from fsad_edge.training.classical.to_graph import with_classifier
from fsad_edge.training.data import faces
from fsad_edge.training.data.protocols import Protocol, split
from fsad_edge.training.data.sets import open_data
from fsad_edge.training.run import Recipe, Run
from trees import people, shot, write_shot
from videos import filmed, write_video

CLASSIFIERS = ["svm", "knn", "tree", "vote", "weighted"]


def overlapping(count, seed, distance=1.0):
    random = np.random.default_rng(seed)
    live = np.arange(count) % 2 == 0
    return Labelled((random.normal(size=(count, 6)) + distance * live[:, None]).astype("f"), live)


def run_graph(classifier, rows):
    graph = Graph()
    graph.add("Identity", graph.input("x", ["batch", 6]), name=FEATURES)
    model = with_classifier(graph.model(FEATURES, ["batch", 6]), classifier)
    return Network(model.SerializeToString(), "test").run_rows({"x": rows})[:, 0]


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_graph_scores_as_scikit_learn_does(name, paper):
    classifier = Classifier(name, overlapping(300, 0), overlapping(50, 1), paper, 0)
    rows = overlapping(200, 2).features
    assert run_graph(classifier, rows) == pytest.approx(classifier.scores(rows), abs=1e-4)
    assert 0.65 < np.mean((classifier.scores(rows) > 0.5) == overlapping(200, 2).live) < 1


def test_a_tree_with_no_questions_still_runs():
    same = Labelled(np.ones((4, 6), "f"), np.array([True, False, True, True]))
    assert run_graph(Classifier("tree", same, same, False, 0), same.features).tolist() == [0.75] * 4


def test_weights_are_accuracies_on_the_validation_part():
    validation = overlapping(80, 1)
    classifier = Classifier("weighted", overlapping(300, 0), validation, False, 0)
    alone = [
        Classifier(name, overlapping(300, 0), validation, False, 0) for name in CLASSIFIERS[:3]
    ]
    right = np.array(
        [np.mean((c.scores(validation.features) > 0.5) == validation.live) for c in alone]
    )
    assert classifier.weights == pytest.approx(right / right.sum())


@pytest.mark.parametrize(
    "recipe",
    [Recipe("lbp"), Recipe("lbp", paper=True, size=48), Recipe("vgg16-ycrcb-luv", size=32)],
    ids=["lbp", "denoised", "vgg"],
)
def test_detector_scores_as_training_did(tmp_path, recipe):
    if recipe.model != "lbp":
        pytest.importorskip("timm", reason="needs the train extra")
    run, out = Run(tmp_path / "work", pretrained="none"), tmp_path / "model.onnx"
    parts, search = (
        split([open_data(people(tmp_path / "data"))], Protocol()),
        faces.FaceSearch(None, run.work),
    )
    features = features_for(recipe, run)
    measure = features.measure()
    trained, classifier = classical.fitted(
        features, *classical.measured_parts(parts, search, measure), recipe, run
    )
    models.write(trained, parts, recipe, run, out)
    rows = np.array([row for _, row in search.measured(parts.test, measure)])
    results = Detector(out).check_batch(capture.path for capture in parts.test)
    assert [r.live_score for r in results] == pytest.approx(classifier.scores(rows), abs=1e-4)
    assert [r.is_live for r in results] == [capture.live for capture in parts.test]


def test_lbp_trains_and_runs_without_the_heavy_libraries(tmp_path):
    def run(blocked, code):
        setup = f"import sys; sys.modules.update(dict.fromkeys({blocked})); "
        return subprocess.check_output(
            [sys.executable, "-c", setup + code], cwd=tmp_path, text=True
        )

    people(tmp_path / "data")
    arguments = ["train", "data", "--model", "lbp", "--out", "m.onnx"]
    run(["cv2", "timm", "lightning"], f"from fsad_edge.cli import main; main({arguments})")
    check = "from fsad_edge import *; print(Detector('m.onnx').check('data/door/live/p0/0.jpg'))"
    assert run(["torch", "sklearn", "onnx", "cv2"], check).startswith(
        "Result(verdict=<Verdict.LIVE"
    )


def test_files_with_no_face_are_counted_and_listed(tmp_path):
    data = people(tmp_path / "data")
    for person in range(5):
        (data / f"door/live/p{person}/broken.jpg").write_bytes(b"nothing %d" % person)
        write_video(
            data / f"door/live/p{person}/room.mp4", [np.full((64, 64, 3), person, "u1")] * 2
        )
    done = fsad("train", data, "--model", "lbp", "--out", out := tmp_path / "m.onnx")
    assert "left out 4 faceless and 4 unusable files" in done.output
    listed = (tmp_path / "m.onnx.work" / "left-out.txt").read_text()
    assert (listed.count("room.mp4\tno face"), listed.count("broken.jpg\texpected a JPEG")) == (
        4,
        4,
    )
    assert (
        json.loads(fsad("info", "--json", "--model", out).stdout)["model"]["provenance"]["faces"]
        == 18
    )


def test_a_video_gives_twenty_frames_two_to_three_apart(tmp_path):
    video = write_video(tmp_path / "a.mp4", (f[::-1, ::-1] for f in filmed(shot(True, 0), 60)))
    samples = faces.FaceSearch(None, tmp_path).samples([Capture(video, True, rotation=180)])
    assert len(samples) == 20
    assert set(np.diff([sample.place for sample in samples])) == {2, 3}
    assert samples[-1].frame().rotation == 180


def test_faces_are_found_once_until_the_file_changes(tmp_path, monkeypatch):
    reads, frames_of = [], faces.frames_of
    monkeypatch.setattr(faces, "frames_of", lambda c: reads.append(c) or frames_of(c))
    write_shot(path := tmp_path / "a.jpg", True, 0)
    first, second = (faces.FaceSearch(None, tmp_path).samples([Capture(path, True)]) for _ in "12")
    assert first == second
    assert len(reads) == 1
    write_shot(other := tmp_path / "b.jpg", False, 0)
    shutil.copy(other, path)
    assert faces.FaceSearch(None, tmp_path).samples([Capture(path, True)]) != first


@pytest.mark.parametrize("option", [("--epochs", 3), ("--teacher", "a.onnx"), ("--devices", 2)])
def test_an_option_that_the_model_would_ignore_is_refused(tmp_path, option):
    done = fsad("train", tmp_path, "--model", "lbp", "--out", tmp_path / "m.onnx", *option)
    assert (done.exit_code, "not for lbp" in done.output) == (2, True)
