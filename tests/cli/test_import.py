import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from commands import fsad
from fsad_edge import Detector, Frame
from fsad_edge.views import View
from samples import FACE

RGB_LOGITS = "--context", 1, "--color", "rgb", "--live-class", 2, "--output", "logits"


def classifier(path, then=None, size=80, axes=(2, 3), opset=11):
    """Its classes are the mean levels of the channels, in hundreds."""
    nodes = [
        helper.make_node("ReduceMean", ["image"], ["means"], axes=axes, keepdims=0),
        helper.make_node("Div", ["means", "hundred"], ["scaled"]),
        helper.make_node(then or "Identity", ["scaled"], ["classes"]),
    ]
    graph = helper.make_graph(
        nodes,
        "means",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, size, size])],
        [helper.make_tensor_value_info("classes", TensorProto.FLOAT, [1, 3][: 4 - len(axes)])],
        [numpy_helper.from_array(np.array(100, np.float32), "hundred")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]), path)
    return path


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


def means(portrait, context, color, taps=None):
    return View("", context, 80, color, taps).sample(Frame(portrait), FACE).mean((1, 2))


@pytest.fixture
def fsad_import(tmp_path):
    def run(*arguments):
        return fsad("import", *arguments, "--out", tmp_path / "out.onnx")

    return run


@pytest.fixture
def score(fsad_import, tmp_path, portrait):
    def imported_score(*arguments):
        run = fsad_import(*arguments)
        assert run.exit_code == 0, run.output
        return pytest.approx(Detector(tmp_path / "out.onnx").check(portrait, FACE).live_score, 1e-4)

    return imported_score


def test_levels_are_scaled_and_the_live_class_is_picked(score, tmp_path, portrait):
    expected = softmax((means(portrait, 1, "rgb") - (10, 20, 30)) / 2 / 100)[2]
    file = classifier(tmp_path / "a.onnx")
    assert expected == score(file, *RGB_LOGITS, "--mean", "10,20,30", "--std", 2)


def test_several_files_are_averaged(score, tmp_path, portrait):
    files = [classifier(tmp_path / f"{n}.onnx", "Softmax", "side", opset=n) for n in (11, 17)]
    options = "--color", "bgr", "--live-class", 0, "--output", "probabilities", "--size", 80
    expected = np.mean([softmax(means(portrait, side, "bgr") / 100)[0] for side in (1, 3)])
    assert expected == score(*files, "--context", "1,3", *options)


@pytest.mark.parametrize("live_class", [0, 1])
def test_a_lone_output_is_the_score_of_class_one(score, tmp_path, portrait, live_class):
    logit = means(portrait, 1, "rgb").mean() / 100
    file = classifier(tmp_path / "a.onnx", axes=(1, 2, 3))
    assert softmax([0, logit])[live_class] == score(file, *RGB_LOGITS, "--live-class", live_class)


def test_preset_tells_the_pair_apart_by_their_graphs(fsad_import, tmp_path):
    gated, plain = classifier(tmp_path / "a.onnx", "Sigmoid"), classifier(tmp_path / "b.onnx")
    assert fsad_import(gated, plain, "--preset", "silent-face").exit_code == 0
    views = Detector(tmp_path / "out.onnx").model.views
    assert [(view.context, view.color) for view in views] == [(4, "bgr"), (2.7, "bgr")]


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        ({}, (), "give --preset"),
        ({}, ("--preset", "silent-face", "--size", 9), "no other description"),
        ({}, (*RGB_LOGITS, "--live-class", 3), "from 0 to 2"),
        ({}, (*RGB_LOGITS, "--context", "1,2"), "got 2"),
        ({}, (*RGB_LOGITS, "--std", 0), "non-zero"),
        ({}, (*RGB_LOGITS, "--mean", "nan"), "finite"),
        ({}, (*RGB_LOGITS, "--color", "gray"), "failed to run"),
        ({}, (*RGB_LOGITS, "--output", "probabilities"), "expected probabilities"),
        ({"then": "Softmax"}, RGB_LOGITS, "expected logits"),
        (
            {"then": "Sigmoid", "axes": (1, 2, 3)},
            (*RGB_LOGITS, "--live-class", 1),
            "expected logits",
        ),
        ({"then": "Acos"}, RGB_LOGITS, "expected finite"),
        ({"then": "Unheard"}, RGB_LOGITS, "expected an ONNX model"),
        ({"size": "side"}, RGB_LOGITS, "any size"),
    ],
)
def test_a_wrong_description_writes_nothing(fsad_import, tmp_path, graph, options, message):
    run = fsad_import(classifier(tmp_path / "a.onnx", **graph), *options)
    assert (run.exit_code, (tmp_path / "out.onnx").exists()) == (2, False)
    assert message in run.output


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 a PyTorch checkpoint"])
def test_other_files_are_refused(fsad_import, tmp_path, content):
    (tmp_path / "a.pth").write_bytes(content)
    run = fsad_import(tmp_path / "a.pth", "--preset", "silent-face")
    assert run.exit_code == 2
    assert "expected" in run.output


def test_an_existing_file_is_kept(fsad_import, tmp_path):
    (tmp_path / "out.onnx").write_text("mine")
    assert fsad_import(classifier(tmp_path / "a.onnx"), *RGB_LOGITS).exit_code == 2
    assert (tmp_path / "out.onnx").read_text() == "mine"


def test_a_source_is_never_replaced(fsad_import, tmp_path):
    before = classifier(source := tmp_path / "out.onnx").read_bytes()
    assert fsad_import(source, *RGB_LOGITS, "--overwrite").exit_code == 2
    assert source.read_bytes() == before
