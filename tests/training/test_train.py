from collections import Counter
from itertools import islice

import cv2
import numpy as np
import pytest

from commands import fsad
from fsad_edge import Detector, Frame, boxes
from fsad_edge.finders.cascade import Finder
from fsad_edge.liveness import DEFAULT_MODEL
from samples import FACE, PORTRAIT
from trees import people

pytest.importorskip("lightning", reason="needs the train extra")
pytest.importorskip("timm", reason="needs the train extra")

import torch

from fsad_edge.training import scorers
from fsad_edge.training.edge.bank import TARGETS, Bank
from fsad_edge.training.edge.calibration import choose_threshold
from fsad_edge.training.edge.examples import Kind, evenly_framed
from fsad_edge.training.edge.network import CHANNELS, ContextNetwork, levelled, losses
from fsad_edge.training.edge.scorer import EdgeScorer
from fsad_edge.training.edge.skin import REACH, SkinNetwork, evenly_blown
from fsad_edge.training.edge.teachers import Teacher
from fsad_edge.training.finder import examples as finder_examples
from fsad_edge.training.finder import scenes
from fsad_edge.training.finder import train as finder_train
from fsad_edge.training.simulation.shot import Shot

POINTS = [204, 101, 247, 104, 224, 126, 202, 143, 244, 146]
LABEL = np.array([[*FACE, *POINTS, 0.9]], np.float32)


@pytest.fixture(autouse=True)
def small_pools(monkeypatch):
    monkeypatch.setattr(finder_examples, "POOL_SIZE", 8)


@pytest.fixture
def room(tmp_path, portrait):
    cv2.imwrite(str(path := tmp_path / "room.png"), portrait[250:])
    return path


def train(*arguments):
    run = fsad("train", *arguments)
    assert run.exit_code == 0, run.output


@pytest.fixture
def data(tmp_path):
    return people(tmp_path / "data", count=2, shots=1)


@pytest.mark.parametrize(("name", "teachers"), [("edge", 0), ("edge", 1), ("dinov2", 0)])
def test_model_goes_from_folders_to_detector(
    tmp_path, data, portrait, mean_model, monkeypatch, name, teachers
):
    networks, trace = [], scorers.trace
    monkeypatch.setattr(scorers, "trace", lambda n, *a: networks.append(n) or trace(n, *a))
    out, taught = tmp_path / "model.onnx", ("--teacher", mean_model, "--teacher", DEFAULT_MODEL)
    options = "--model", name, "--pretrained", "none", "--faces", PORTRAIT, *taught * teachers
    train(data, "--out", out, "--steps", 1, *options, *("--workers", 1) * teachers)

    detector = Detector(out)
    views = [torch.from_numpy(v.sample(Frame(portrait), FACE)[None]) for v in detector.model.views]
    expected = networks[0](*views).item()
    assert detector.check(portrait, FACE).live_score == pytest.approx(expected, abs=1e-4)


def test_a_longer_run_uses_the_same_examples(tmp_path, data):
    options = "--pretrained", "none", "--examples", 24, "--work", tmp_path / "work"
    stamps = []
    for steps in (1, 2):
        train(data, "--out", tmp_path / f"{steps}.onnx", "--steps", steps, *options)
        stamps += [shard.stat().st_mtime_ns for shard in tmp_path.glob("work/examples-*/*.npy")]
    assert stamps == [stamps[0]] * 2


def test_contact_sheet_marks_both_classes(tmp_path, data):
    train(data, "--sheet", "--out", tmp_path / "sheet.png")
    sheet = cv2.imread(str(tmp_path / "sheet.png"))
    assert sheet[-1, [0, -1]].tolist() == [[0, 170, 0], [0, 0, 220]]


def test_a_teacher_gives_its_logit_and_if_it_was_trained_here_hints(mean_model, portrait):
    for path, hints in (mean_model, 0), (DEFAULT_MODEL, 128):
        teacher = Teacher(path, "t")
        batch = {view.name: view.sample(Frame(portrait), FACE)[None] for view in teacher.views}
        logits, rows = teacher.teach(batch)
        score = Detector(path).check(portrait, FACE).live_score
        assert 1 / (1 + np.exp(-logits.item())) == pytest.approx(score, abs=0.03)
        assert rows.shape == (1, hints)


@pytest.mark.parametrize(("worst", "threshold"), [(0.2, 0.5), (0.705, 0.71), (0.99, 0.9)])
def test_threshold_is_where_errors_meet_with_cameras_weighed_alike(worst, threshold):
    small_camera, large_camera = np.array([worst] + [1.0] * 9), np.ones(1000)
    assert choose_threshold([small_camera, large_camera], np.array([1] + [0] * 49)) == threshold


def test_threshold_lets_few_attacks_pass_however_many_live_faces_fail():
    attacks = np.array([0.795] * 2 + [0.695] * 8 + [0.0] * 90)
    assert choose_threshold([np.zeros(10)], attacks) == 0.7


def test_the_skin_branch_learns_a_cast_without_changing_its_layers():
    torch.manual_seed(0)
    network, live = SkinNetwork("none"), torch.arange(32.0) % 2
    before = {name: value.clone() for name, value in network.state_dict().items()}

    def faces():
        cast = torch.tensor([0.0, 0, 40])[:, None, None] * (1 - live)[:, None, None, None]
        return 200 * torch.rand(32, 3, 32, 32) + cast

    network.fit({"face": faces(), "live": live} for _ in range(8))
    assert torch.equal(network(faces())[:, 0] > 0, live > 0)
    assert network(torch.full((1, 3, 32, 32), 1e6)).abs().max() == REACH
    assert all(torch.equal(network.state_dict()[name], value) for name, value in before.items())


def test_groups_get_one_mean_score_though_the_examples_favour_one():
    torch.manual_seed(0)
    network, live = SkinNetwork("none"), torch.arange(64.0) % 2

    def faces(live, level):
        cast = torch.tensor([0.0, 0, 12])[:, None, None] * (1 - live)[:, None, None, None]
        noise = 100 * torch.rand(64, 3, 32, 32) + 8 * torch.randn(64, 3, 1, 1)
        return {"face": noise + cast + level[:, None, None, None], "live": live}

    def mean_score(live, level):
        return network(faces(torch.full((64,), live), torch.full((64,), level))["face"])[
            :, 0
        ].mean()

    examples = [faces(live, 60 - 20 * live) for _ in range(20)]
    network.fit(examples)
    assert mean_score(1.0, 40) - mean_score(1.0, 60) > 1
    groups = [[faces(torch.ones(64), torch.full((64,), level))] * 2 for level in (40, 60)]
    network.fit(examples, groups)
    dark, pale = (network(group[0]["face"])[:, 0].mean() for group in groups)
    assert abs(dark - pale) < 0.1
    assert mean_score(1.0, 60) - mean_score(0.0, 60) > 0.5


@pytest.fixture
def groups(tmp_path, portrait):
    for name in "dark/1.PNG", "dark/door/2.jpg", "dark/3.jpg", "pale skin/1.jpg", ".hidden/1.jpg":
        (path := tmp_path / "groups" / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), portrait)
    return tmp_path / "groups"


def test_groups_reach_the_skin_in_bounded_shares(tmp_path, data, groups, monkeypatch):
    sizes, fit = [], SkinNetwork.fit

    def counted(network, batches, groups):
        groups = [list(group) for group in groups]
        sizes.extend(sum(batch["live"].sum() for batch in group) for group in groups)
        fit(network, batches, groups)

    monkeypatch.setattr(SkinNetwork, "fit", counted)
    out = tmp_path / "model.onnx"
    train(data, "--out", out, "--steps", 1, "--pretrained", "none", "--groups", groups)
    assert sizes == [2, 1]
    assert Detector(out).model.provenance["groups"] == {"dark": 2, "pale skin": 1}


@pytest.mark.parametrize(
    ("picture", "folder", "message"),
    [
        ("loose.png", "", "loose.png is not"),
        ("rooms/1.png", "", "rooms, found none"),
        ("one/only/1.png", "one", "two or more sub-folders"),
    ],
)
def test_unusable_groups_are_refused_before_any_fit(
    tmp_path, data, groups, room, picture, folder, message
):
    (groups / picture).parent.mkdir(parents=True, exist_ok=True)
    room.rename(groups / picture)
    run = fsad("train", data, "--out", tmp_path / "model.onnx", "--groups", groups / folder)
    assert run.exit_code != 0
    assert message in run.output
    assert not list(tmp_path.rglob("examples-*"))


def test_each_guess_learns_from_its_own_kinds_of_attack():
    torch.manual_seed(0)
    network, pictures = ContextNetwork("none", [], 0).eval(), 255 * torch.rand(4, 3, 32, 32)
    pictures.requires_grad_(True)
    batch = {
        "context": pictures,
        "live": torch.tensor([1.0, 0, 0, 0]),
        "kind": torch.tensor([Kind.LIVE, Kind.CAPTURED, Kind.STAGED, Kind.EDGELESS]),
        "taught": torch.empty(4, 0),
        "hints": torch.empty(4, 0),
    }
    for name, heeded in ("captured", [0, 1]), ("all", [0, 1, 2, 3]), ("edgeless", [0, 3]):
        (gradient,) = torch.autograd.grad(losses(network, batch)[name], pictures)
        assert np.flatnonzero(gradient.flatten(1).any(1)).tolist() == heeded


def test_only_a_foreign_teachers_logits_for_live_faces_are_levelled():
    taught = torch.tensor([[-3.0, -3], [7, 7], [-5, -5]])
    result = levelled(taught, torch.tensor([[1.0], [1], [0]]), [False, True])
    assert torch.allclose(result, torch.tensor([[-3.0, -0.5], [7, 4.5], [-5, -5]]))
    assert torch.equal(levelled(taught, torch.zeros(3, 1), [True, True]), taught)


@pytest.mark.parametrize(
    ("is_foreign", "with_guess", "scored"),
    [([], True, [1]), ([False], True, [1, 3]), ([False, True], False, [3, 4])],
)
def test_the_skin_the_teachers_and_at_most_one_guess_are_scored(is_foreign, with_guess, scored):
    torch.manual_seed(0)
    context, face = ContextNetwork("none", is_foreign, 0), SkinNetwork("none")
    torch.nn.init.eye_(context.logits.weight)  # so that each logit has a feature to itself
    batch = {name: 255 * torch.rand(8, 3, 32, 32) for name in ("context", "face")}
    batch["live"] = torch.arange(8.0) % 2
    face.fit([batch])
    scorer = EdgeScorer(context, face).eval()
    examples = ({name: rows[index] for name, rows in batch.items()} for index in range(8))
    scorer.weigh(examples, with_guess=with_guess)
    assert np.flatnonzero(scorer.last.weight.detach()).tolist() == [*scored, CHANNELS]


def test_folding_changes_no_feature():
    torch.manual_seed(0)
    network, pictures = ContextNetwork("none", [], 0), 255 * torch.rand(8, 3, 32, 32)
    for parameter in network.standard.parameters():
        torch.nn.init.normal_(parameter)
    network(pictures)  # moves the running statistics
    before = network.hidden(network.eval()(pictures))
    network.fold()
    assert torch.allclose(network.hidden(network(pictures)), before, atol=1e-4)


def framed_shots(*shares):
    """Each of `shares` is a picture's side in face sides, a kind, and how many in a round."""
    return [
        (Shot(np.empty((10 * side, 10 * side, 3)), (0, 0, 10, 10)), kind)
        for side, kind, count in shares
        for _ in range(count)
    ] * 500


def test_framing_does_not_give_the_label():
    shots = framed_shots(
        (1, Kind.LIVE, 3), (1, Kind.CAPTURED, 1), (3, Kind.LIVE, 1), (3, Kind.STAGED, 3)
    )
    kept = Counter((s.size, kind) for s, kind in evenly_framed(shots, np.random.default_rng(0)))
    assert list(kept.values()) == pytest.approx([500] * 4, rel=0.1)


def test_classes_that_share_no_framing_still_give_examples():
    shots = framed_shots((1, Kind.LIVE, 1), (3, Kind.CAPTURED, 1))
    kept = Counter(kind for _, kind in evenly_framed(shots, np.random.default_rng(0)))
    assert list(kept.values()) == pytest.approx([125] * 2, rel=0.2)


def test_blown_highlights_do_not_give_the_label():
    rounds = [(255, 1), (120, 0), *[(255, 0), (120, 1)] * 3] * 500
    faces = ({"face": np.full((3, 80, 80), level), "live": live} for level, live in rounds)
    kept = Counter(
        (e["face"].max(), e["live"]) for e in evenly_blown(faces, np.random.default_rng(0))
    )
    assert list(kept.values()) == pytest.approx([500] * 4, rel=0.1)


def test_some_uses_of_an_example_blow_out_the_face_and_its_surroundings(tmp_path):
    fields = [(view.name, np.uint8, (3, 110, 110)) for view in EdgeScorer.views]
    np.save(tmp_path / "0.npy", np.full(1, 110, fields + [(name, np.float32) for name in TARGETS]))
    uses = Bank([tmp_path / "0.npy"], EdgeScorer.views).examples(np.random.default_rng(0))
    levels = np.array([(e["face"].mean(), e["context"].mean()) for e in islice(uses, 300)])
    assert (levels > 155).mean(0) == pytest.approx([0.2, 0.2], abs=0.06)
    assert levels.max() < 245


def test_finder_learns_a_face(tmp_path, room, portrait, monkeypatch):
    monkeypatch.setattr(finder_train, "label_faces", lambda paths, *_: dict.fromkeys(paths, LABEL))
    monkeypatch.setattr(finder_train, "REFINER_THRESHOLD", 0.5)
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
