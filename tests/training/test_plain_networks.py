import subprocess
import sys

import pytest

pytest.importorskip("lightning", reason="needs the train extra")
pytest.importorskip("timm", reason="needs the train extra")

import timm
import torch

from fsad_edge import Detector
from fsad_edge.training import models, plain_networks, scorers
from fsad_edge.training.data.faces import FaceSearch
from fsad_edge.training.data.protocols import Protocol, split
from fsad_edge.training.data.sets import open_data
from fsad_edge.training.run import Recipe, Run
from trees import people, shot
from videos import filmed, write_video


@pytest.mark.parametrize("name", ["resnet18", "densenet121"])
def test_detector_scores_as_training_did(tmp_path, name):
    data, out = people(tmp_path / "data", shots=2), tmp_path / "model.onnx"
    for person in range(5):
        write_video(data / f"door/live/p{person}/clip.mp4", filmed(shot(True, person), 4))
    torch.save(timm.create_model(name).state_dict(), weights := tmp_path / "weights.pt")
    run, recipe = Run(tmp_path / "work", pretrained=str(weights)), Recipe(name, size=32, epochs=2)
    parts, search = split([open_data(data)], Protocol()), FaceSearch(None, run.work)
    trained, network = plain_networks.fitted(parts, search, recipe, run)
    models.write(trained, parts, recipe, run, out)
    detector, samples = Detector(out), search.samples(parts.test)
    scores = [detector.check(sample.frame()).live_score for sample in samples]
    assert scores == pytest.approx(scorers.face_scores(network, samples), abs=1e-4)
    assert (detector.model.provenance["epochs"], detector.model.provenance["faces"]) == (2, 18)


def test_two_processes_share_each_epoch_and_write_one_model(tmp_path):
    people(tmp_path / "data", shots=6)
    (script := tmp_path / "command.py").write_text("from fsad_edge.cli import main\nmain()")
    options = "--model resnet18 --size 32 --epochs 1 --pretrained none --devices 2 --out m.onnx"
    command = [sys.executable, script, "train", "data", *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout.count("wrote m.onnx")) == (0, 1), done.stderr
    (checkpoint,) = (tmp_path / "m.onnx.work").glob("*.ckpt")
    assert torch.load(checkpoint)["global_step"] == 1  # one process needs two for 36 faces
    assert Detector(tmp_path / "m.onnx").model.name == "resnet18"
