import shutil

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from fsad_edge import Detector, Frame, boxes
from fsad_edge.cli import main
from fsad_edge.finder import Finder
from samples import FACE, PORTRAIT, SIMULATED_SCREEN

pytest.importorskip("lightning", reason="needs the train extra")
pytest.importorskip("timm", reason="needs the train extra")

import torch

from fsad_edge.training import face_cache, fitting
from fsad_edge.training.edge import examples as edge_examples
from fsad_edge.training.edge import train as edge_train
from fsad_edge.training.edge.calibration import choose_threshold
from fsad_edge.training.edge.teachers import Teachers
from fsad_edge.training.finder import examples as finder_examples
from fsad_edge.training.finder import scenes
from fsad_edge.training.finder import train as finder_train

POINTS = [204, 101, 247, 104, 224, 126, 202, 143, 244, 146]
LABEL = np.array([[*FACE, *POINTS, 0.9]], np.float32)


@pytest.fixture(autouse=True)
def small_pools(monkeypatch):
    monkeypatch.setattr(edge_examples, "POOL_SIZE", 8)
    monkeypatch.setattr(finder_examples, "POOL_SIZE", 8)


@pytest.fixture
def room(tmp_path, portrait):
    cv2.imwrite(str(path := tmp_path / "room.png"), portrait[250:])
    return path


def train(*arguments):
    run = CliRunner().invoke(main, ["train", *map(str, arguments)], catch_exceptions=False)
    assert run.exit_code == 0, run.output


@pytest.fixture
def data(tmp_path):
    for camera in ("a", "b"):
        for kind, picture in (("live", PORTRAIT), ("attack", SIMULATED_SCREEN)):
            (folder := tmp_path / "data" / camera / kind).mkdir(parents=True)
            shutil.copy(picture, folder)
    return tmp_path / "data"


@pytest.mark.parametrize("teachers", [0, 2])
def test_edge_model_goes_from_folders_to_detector(
    tmp_path, data, room, portrait, mean_model, monkeypatch, teachers
):
    folder = data / "b" / "attack"
    (folder / "broken.jpg").write_bytes(b"nothing")
    shutil.copy(room, folder)
    networks, trace = [], edge_train.trace
    monkeypatch.setattr(edge_train, "trace", lambda n, *a: networks.append(n) or trace(n, *a))

    out = tmp_path / "model.onnx"
    options = "--pretrained", "none", "--faces", PORTRAIT, *("--teacher", mean_model) * teachers
    train(data, "--out", out, "--steps", 3, *options)

    detector = Detector(out)
    assert detector.model.metrics["held_out_cameras"] == ["b"]
    left_out = (tmp_path / "model.onnx.work" / "left-out.txt").read_text().splitlines()
    assert left_out == [str(folder / "broken.jpg"), str(folder / "room.png")]
    views = [torch.from_numpy(v.sample(Frame(portrait), FACE)[None]) for v in detector.model.views]
    expected = networks[0](*views).item()
    assert detector.check(portrait, FACE).live_score == pytest.approx(expected, abs=1e-4)


def test_contact_sheet_marks_both_classes(tmp_path, data):
    train(data, "--sheet", "--out", tmp_path / "sheet.png")
    sheet = cv2.imread(str(tmp_path / "sheet.png"))
    assert sheet[-1, [0, -1]].tolist() == [[0, 170, 0], [0, 0, 220]]


def test_each_example_carries_one_teachers_logit(mean_model, portrait):
    teachers, random = Teachers([mean_model] * 2), np.random.default_rng(0)
    logits = np.array([teachers.logits(Frame(portrait), FACE, random) for _ in range(8)])
    assert (np.isnan(logits).sum(axis=1) == 1).all()
    score = Detector(mean_model).check(portrait, FACE).live_score
    assert 1 / (1 + np.exp(-np.nanmean(logits, axis=0))) == pytest.approx(score, abs=0.002)


@pytest.mark.parametrize(("worst", "threshold"), [(0.2, 0.5), (0.705, 0.7), (0.99, 0.9)])
def test_threshold_is_the_strictest_that_each_camera_bears(worst, threshold):
    small_camera, large_camera = np.array([worst] + [1.0] * 9), np.ones(1000)
    assert choose_threshold([small_camera, large_camera]) == threshold


def test_finder_learns_a_face(tmp_path, room, portrait, monkeypatch):
    monkeypatch.setattr(finder_train, "label_faces", lambda paths, *_: dict.fromkeys(paths, LABEL))
    monkeypatch.setattr(finder_train, "REFINER_THRESHOLD", 0.5)
    monkeypatch.setattr(fitting, "WARM_UP_STEPS", 5)
    options = "--model", "finder", "--labeller", "yunet.onnx", "--backgrounds", room
    train(PORTRAIT, *options, "--out", tmp_path / "finder", "--steps", 80)
    faces = Finder(tmp_path / "finder").find(Frame(portrait))
    assert max(boxes.overlap(face.box, FACE) for face in faces) > 0.5


def test_labels_follow_a_scene_as_it_is_turned(room):
    material = scenes.Material([[(PORTRAIT, LABEL)]], [room])
    stream, finder, errors = material.scenes(np.random.default_rng(0)), Finder(), []
    while len(errors) < 20:
        scene = next(stream)
        if len(scene.faces) and (faces := finder.find(Frame(scene.image))):
            errors.append(np.abs(np.ravel(faces[0].points) - scene.faces[0, 4:14]).max())
    assert np.percentile(errors, 80) < 12


def test_a_killed_run_resumes_and_another_recipe_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_STEPS", 2)

    def steps_taken(recipe, dies_at=None):
        steps = []

        def losses(network, batch):
            if len(steps) == dies_at:
                raise MemoryError
            steps.append(1)
            return {"loss": network(batch["x"]).square().mean()}

        def examples(random):
            while True:
                yield {"x": random.random(2, np.float32)}

        settings = {"name": "line", "batch_size": 2, "learning_rate": 0.1, "recipe": recipe}
        fitting.fit(torch.nn.Linear(2, 1), losses, examples, fitting.Run(tmp_path, 7), **settings)
        return len(steps)

    with pytest.raises(MemoryError):
        steps_taken("first", dies_at=5)
    assert steps_taken("first") == 3
    assert steps_taken("second") == 7


def test_faces_are_found_once_until_the_file_changes(tmp_path, room):
    calls = []

    def find(image):
        calls.append(image.shape)
        return LABEL

    for _ in range(2):
        found = face_cache.find_faces([room], find, tmp_path / "cache")
    assert np.array_equal(found[room], LABEL)
    assert len(calls) == 1
    shutil.copy(PORTRAIT, room)
    face_cache.find_faces([room], find, tmp_path / "cache")
    assert len(calls) == 2
